// The page as a whole. A file and a live link differ only in their source.

const TAP_REACH = 28; // pixels

class PlayersPage {
  state = { edition: 0 };
  #editions = 0;
  #hearPick = latestOnly();

  constructor(source) {
    this.source = source;
    this.map = new MapView(parts.map, source);
    this.place = new PlacePanel(this);
    this.trip = source.live && new TripPanel(this);
    this.tabs = new Tabs({
      ship: new ShipPanel(this),
      place: this.place,
      ...(this.trip && { trip: this.trip }),
      log: new LogPanel(this),
      calendar: new CalendarPanel(this),
    });
    document.body.classList.toggle("live", source.live);
    this.#listenToMap();
    this.#listenToPage();
    this.searchAgain = setUpSearch(source, (place) => this.#choose(place, { moveMap: true }));
    source.start({
      state: (news) => this.#takeState(news),
      ping: (ping) => this.#takePing(ping),
      connection: (...how) => this.#takeConnection(...how),
    });
  }

  #listenToMap() {
    const { map } = this;
    const actions = {
      tapped: (x, y) => this.#tapped(x, y),
      held: this.source.live && ((x, y) => this.#ping(x, y)),
      toShip: () => (this.state.spot ? map.goTo(this.state.spot) : toast("The ship is not on the map.")),
    };
    listenToPointers(map, actions);
    listenToKeys(map, actions);
    parts["to-ship"].onclick = actions.toShip;
    parts.whole.onclick = () => map.chart && map.fit(map.chart.bounds);
    parts["zoom-in"].onclick = () => map.zoom(ZOOM_STEP);
    parts["zoom-out"].onclick = () => map.zoom(1 / ZOOM_STEP);
    parts.ping.onclick = () => {
      const isOn = parts.ping.getAttribute("aria-pressed") !== "true";
      parts.ping.setAttribute("aria-pressed", isOn);
      if (isOn) toast("Tap the spot to show everyone. Holding a finger on the map does it too.");
      map.canvas.focus();
    };
  }

  #listenToPage() {
    addEventListener("hashchange", () => this.#followAddress());
    addEventListener("click", (event) => {
      // A link to the address that the page is at would do nothing.
      if (event.target.closest("a")?.getAttribute("href") === location.hash) this.#followAddress();
    });
    addEventListener("keydown", (event) => {
      if (event.key === "/" && !event.target.matches("input")) {
        event.preventDefault();
        parts.search.focus();
      } else if (event.key === "Escape" && !parts.naming.open) {
        parts.map.focus();
      }
    });
    parts.player.value = memory.get("name") ?? "";
    parts.player.oninput = () => memory.set("name", parts.player.value);
    parts.player.onchange = () => this.state.mine && this.act("vote", { key: this.state.mine });
    parts.naming.onsubmit = (event) => {
      event.preventDefault();
      memory.set("name", (parts.player.value = parts["first-name"].value));
      parts.naming.close();
    };
  }

  #followAddress() {
    if (!location.hash.startsWith("#at/")) return this.tabs.show("ship");
    // Unlike decodeURIComponent, this takes an address that was cut short.
    this.place.open(new URLSearchParams(`id=${location.hash.slice(4)}`).get("id"), { moveMap: false });
    this.tabs.show("place");
  }

  #tapped(x, y) {
    if (parts.ping.getAttribute("aria-pressed") === "true") return this.#ping(x, y);
    const asking = this.source.ask("pick", { x, y, reach: TAP_REACH / this.map.scale });
    this.#hearPick(asking, (star) => star && this.#choose(star, { moveMap: false }));
  }

  #choose(place, how) {
    if (this.tabs.size === "full") this.tabs.resize("half");
    if (this.tabs.current === "trip" && place.star && place.id === place.home) {
      this.trip.add(place);
      return this.tabs.show("trip");
    }
    this.place.open(place.id, how);
    this.tabs.show("place");
    try {
      history.pushState(null, "", `#at/${encodeURIComponent(place.id)}`);
    } catch {} // a page that is shown inside another may have no history
  }

  #takeState(news) {
    const { state, map } = this;
    const [isFirst, from] = [!state.chart, state.spot];
    const keys = () => String([...(state.options ?? []), ...(state.proposals ?? [])].map((card) => card.key));
    const offered = keys();
    // Editions are counted here, since a server that was started again counts from the beginning.
    Object.assign(state, news, "edition" in news && { edition: ++this.#editions });
    document.title = parts.name.textContent = state.name;
    parts.date.textContent = state.date;
    say(parts.throw, state.throw);
    if (state.warning) say(parts.warning, state.warning);
    if (news.chart) map.show(state.chart);
    map.ship = state.spot;
    if (keys() && keys() !== offered && !isFirst) parts["ship-tab"].classList.add("news");
    if ("edition" in news && !isFirst) {
      this.tabs.forgetOthers();
      this.searchAgain();
      this.trip.checkPlaces();
    }
    if (this.tabs.current !== "ship") this.tabs.panels.ship.refresh();
    this.tabs.refresh();
    if (isFirst) this.#firstLook();
    else if (from && state.spot && map.isInView(from.x, from.y) && !map.isInView(state.spot.x, state.spot.y)) {
      map.look(state.spot.x, state.spot.y);
    }
  }

  #firstLook() {
    const { map, state } = this;
    if (state.options?.length) map.frame(state.options, { always: true });
    else if (!state.spot || map.scaleFor(state.chart.bounds) > 0.7 * map.readable) map.fit(state.chart.bounds);
    else map.look(state.spot.x, state.spot.y, map.readable);
    if (location.hash) this.#followAddress();
  }

  #takeConnection(status, text, reason) {
    Object.assign(parts.connection, { textContent: text, className: `live-only ${status}` });
    say(parts.warning, reason);
  }

  #takePing(ping) {
    const show = () => {
      this.map.look(ping.x, ping.y);
      this.map.ping(ping);
    };
    this.map.ping(ping);
    toast(`${ping.name} pinged the map.`, !this.map.isInView(ping.x, ping.y) && make("button", { onclick: show }, "Show"));
  }

  #ping(x, y) {
    parts.ping.setAttribute("aria-pressed", false);
    this.act("ping", { x, y });
  }

  // Something that the whole table will see. The first time, it asks for the player's name.
  async act(action, given) {
    if (!parts.player.value.trim() && !this.wasAsked) {
      this.wasAsked = true;
      parts.naming.showModal();
      await new Promise((closed) => (parts.naming.onclose = closed));
    }
    try {
      await this.source.ask(action, { ...given, name: parts.player.value });
      return true;
    } catch (error) {
      toast(error.message);
      return false;
    }
  }

  proposing({ key }) {
    const propose = async () => {
      if (!(await this.act("propose", { key }))) return;
      await this.source.ask("awake").catch(() => {}); // the state that has the proposal comes before this answer
      this.tabs.show("ship");
      this.tabs.panels.ship.routes.bringIntoView(key);
    };
    return [make("button", { "data-name": `propose ${key}`, onclick: propose }, "Propose")];
  }

  placeButtons(place) {
    const toTrip = (change) => () => {
      change.call(this.trip, place);
      this.tabs.show("trip");
    };
    return [
      place.star && make("button", { "data-name": "add", onclick: toTrip(this.trip.add) }, "Add to my trip"),
      make("button", { "data-name": "avoid", onclick: toTrip(this.trip.avoid) }, "Avoid"),
      make("button", { "data-name": "ping", onclick: () => this.#ping(place.x, place.y) }, "Ping"),
    ];
  }
}

const playersPage = new PlayersPage(document.querySelector("[data-part]") ? new FileSource() : new LinkSource());
