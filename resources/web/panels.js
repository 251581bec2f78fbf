// The tabs beside the map. A panel's `refresh` is called when it is shown, and when the state changes under it.
// Its `forget` is called if the map changes while it is out of sight, since it may hold what is now secret.

class Tabs {
  current = "ship";

  constructor(panels) {
    this.panels = panels;
    const names = Object.keys(panels);
    names.forEach((name, index) => {
      const tab = parts[`${name}-tab`];
      // On a phone, a second tap gives the map the whole screen.
      tab.onclick = () => (name === this.current && this.size !== "shut" ? this.resize("shut") : this.show(name));
      tab.onkeydown = ({ key }) => {
        const next = names.at((index + { ArrowLeft: -1, ArrowRight: 1 }[key]) % names.length);
        if (key !== "ArrowLeft" && key !== "ArrowRight") return;
        this.show(next);
        parts[`${next}-tab`].focus();
      };
    });
    this.#listenToHandle();
    this.#mark();
  }

  #listenToHandle() {
    const { handle } = parts;
    let [from, dragged] = [0, 0];
    forbidFling(handle);
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      from = event.clientY;
    };
    handle.onpointerup = (event) => {
      dragged = Math.abs(event.clientY - from) > 20 ? event.clientY - from : 0;
      if (dragged) this.resize(dragged < 0 ? "full" : this.size === "full" ? "half" : "shut");
    };
    handle.onclick = (event) => {
      if (!dragged || !event.detail) this.resize(this.size === "full" ? "half" : "full");
    };
  }

  get size() {
    return document.body.dataset.sheet ?? "half";
  }

  resize(size) {
    document.body.dataset.sheet = size;
    parts.handle.setAttribute("aria-expanded", size === "full");
  }

  #mark() {
    for (const name of Object.keys(this.panels)) {
      parts[name].hidden = name !== this.current;
      parts[`${name}-tab`].setAttribute("aria-selected", name === this.current);
      parts[`${name}-tab`].tabIndex = name === this.current ? 0 : -1;
    }
  }

  show(name) {
    this.current = name;
    if (this.size === "shut") this.resize("half");
    this.#mark();
    this.refresh();
  }

  forgetOthers() {
    for (const [name, panel] of Object.entries(this.panels)) if (name !== this.current) panel.forget?.();
  }

  refresh() {
    if (!this.panels.ship.page.state.chart) return;
    const panel = this.panels[this.current];
    if (this.current === "ship") parts["ship-tab"].classList.remove("news");
    panel.refresh();
    const { cards, chosen, map } = panel.routes ?? this.panels.ship.routes;
    map.showRoutes(cards, chosen);
  }
}

class ShipPanel {
  constructor(page) {
    this.page = page;
    this.routes = new RouteList(parts.choices, page.map, page.source.live && ((card) => this.#voting(card)));
    parts.key.ontoggle = () => this.#showLegend();
  }

  #voting({ key }) {
    const { votes, mine } = this.page.state;
    const voters = votes[key] ?? [];
    const vote = () => this.page.act("vote", { key: key === mine ? null : key });
    const button = { "aria-pressed": key === mine, "data-name": `vote ${key}`, onclick: vote };
    const count = make("b", {}, `${voters.length} ${voters.length === 1 ? "vote" : "votes"}`);
    return [
      make("button", button, key === mine ? "Voted" : "Vote"),
      voters.length && make("p", { class: "voters" }, count, voters.join(", ")),
    ];
  }

  async #showLegend() {
    if (!parts.key.open || this.legendOf === this.page.state.chart) return;
    try {
      const { picture, text } = await this.page.source.ask("legend");
      fill(parts.legend, Object.assign(await loadPicture(picture), { alt: text }));
      this.legendOf = this.page.state.chart;
    } catch (error) {
      fill(parts.legend, line(error.message, "muted"));
    }
  }

  refresh() {
    const { ship, condition, due, note, latest, events, notes, options = [], proposals = [] } = this.page.state;
    const chips = make("p", { class: "chips" }, condition.map((text) => make("span", { class: "chip" }, text)));
    fill(parts.status, ship && make("h2", {}, ship), chips, line(due, "due"), line(note, "caution"));
    this.routes.show([...options, ...proposals]);
    const lately = [latest, ...events.split("\n")].filter(Boolean).map((text) => line(text));
    const heading = (text) => make("h3", { class: "aside" }, text);
    fill(parts.news, lately.length && heading("News"), lately, notes && heading("About this map"), written(notes));
    this.#showLegend();
  }
}

class PlacePanel {
  #hearPage = latestOnly();
  #hearWays = latestOnly();

  constructor(page) {
    this.page = page;
    this.routes = new RouteList(parts.ways, page.map, page.source.live && ((card) => page.proposing(card)));
  }

  // `id` can be an entry's, which is shown on the page that holds it.
  open(id, { moveMap }) {
    Object.assign(this, { id, moveMap, isNew: true, edition: null });
    this.routes.show([]);
  }

  forget() {
    if (!this.id) return;
    this.html = this.edition = this.page.map.marked = null;
    for (const hear of [this.#hearPage, this.#hearWays]) hear(UNANSWERED);
    for (const box of [parts["place-title"], parts.page, parts["place-buttons"]]) fill(box);
    this.routes.show([]);
  }

  refresh() {
    const { source, state } = this.page;
    if (!this.id || this.edition === state.edition) return;
    this.edition = state.edition;
    const refused = (error) => {
      this.forget();
      fill(parts["place-title"], line(error.message, "muted"));
    };
    this.#hearPage(source.ask("page", { id: this.id }), (place) => this.#show(place), refused);
  }

  #show(place) {
    const { map, source, state } = this.page;
    const { isNew } = this;
    this.isNew = false;
    if (place.html !== this.html) {
      this.html = parts.page.innerHTML = place.html;
      fill(parts["place-title"], parts.page.querySelector("h2"));
    }
    fill(parts["place-buttons"], source.live && this.page.placeButtons(place));
    map.marked = place;
    if (isNew && (this.moveMap || !map.isInView(place.x, place.y))) map.goTo(place);
    map.update();
    const entry = [...parts.page.querySelectorAll("[id]")].find((node) => node.id === this.id);
    this.id = place.id; // the page stays, should that entry be hidden again
    const scroll = () => isNew && (entry ? entry.scrollIntoView() : parts.place.scrollTo(0, 0));
    const heard = (cards, ...above) => {
      this.routes.show(cards, ...above);
      scroll();
      // A star that was searched for comes with its ways, if the names can still be read.
      if (isNew && this.moveMap) map.frame(cards, { least: 0.55 * map.readable });
    };
    scroll();
    const isHere = place.id === state.spot?.id;
    if (!place.star || isHere) {
      this.#hearWays(Promise.resolve([]), (none) => heard(none, isHere && line("The ship is here.", "muted")));
      return;
    }
    if (isNew) this.routes.show([], line("Working out the ways there…", "muted"));
    const refused = (error) => heard([], line(error.message, "muted"));
    this.#hearWays(source.ask("ways", { id: place.id }), heard, refused);
  }
}

class LogPanel {
  #hear = latestOnly();
  #shown = 0;

  constructor(page) {
    this.page = page;
  }

  async #read(least) {
    const lines = [];
    for (;;) {
      const part = await this.page.source.ask("log", { start: lines.length });
      lines.push(...part.lines);
      if (lines.length >= Math.min(least, part.total) || !part.lines.length) return { lines, total: part.total };
    }
  }

  #entry({ date, ship, title, result, tone, time, story, facts, throws, notes }) {
    return make(
      "article",
      { class: `entry-of-log ${tone}` },
      line([date, ship].filter(Boolean).join(" · "), "muted"),
      make("p", { class: "spread" }, make("b", {}, title), make("span", { class: "result" }, result)),
      story.map((text) => line(text)),
      line([time, ...facts].filter(Boolean).join(" · "), "muted"),
      throws.map((text) => line(text, "muted")),
      written(notes),
    );
  }

  forget() {
    this.edition = null;
    this.#hear(UNANSWERED);
    fill(parts.log);
  }

  refresh(least = this.#shown) {
    if (least === this.#shown && this.edition === this.page.state.edition) return;
    const { edition } = this.page.state;
    this.#hear(this.#read(least), ({ lines, total }) => {
      [this.#shown, this.edition] = [lines.length, edition];
      const more = { "data-name": "older", onclick: () => this.refresh(lines.length + 1) };
      const foot = lines.length < total && make("button", more, "Older entries");
      fill(parts.log, total ? lines.map(this.#entry) : line("Nothing is logged yet.", "muted"), foot);
    });
  }
}

class CalendarPanel {
  #hear = latestOnly();

  constructor(page) {
    this.page = page;
  }

  #event({ name, date, when, place, star, notes }) {
    return make(
      "article",
      { class: "entry-of-log" },
      make("p", { class: "spread" }, make("b", {}, name), make("span", { class: "result" }, when)),
      make("p", { class: "muted" }, date, place && [" at ", placeLink(star, place)]),
      written(notes),
    );
  }

  forget() {
    this.#hear(UNANSWERED);
    fill(parts.calendar);
  }

  refresh() {
    const { source, state } = this.page;
    this.#hear(source.ask("calendar"), (events) => {
      const under = (heading, some) => (some.length ? [make("h3", { class: "aside" }, heading), ...some.map(this.#event)] : []);
      fill(
        parts.calendar,
        make("h2", {}, state.date),
        line(state.due, "due"),
        under("To come", events.filter((event) => !event.past)),
        under("Past", events.filter((event) => event.past).reverse()),
        !events.length && line("The crew knows of no events.", "muted"),
      );
    });
  }
}
