// A player's own trip, which the server plans on what the crew knows.

const THE_SHIP = { id: null, name: "The ship" };
const ZONES = ["red", "amber"];

class TripPanel {
  stops = [THE_SHIP];
  avoided = [];
  #hear = latestOnly();
  #asked = "";

  constructor(page) {
    this.page = page;
    this.routes = new RouteList(parts.routes, page.map, (card) => page.proposing(card));
    parts.limits.onchange = () => this.refresh();
  }

  forget() {
    this.#asked = "";
    this.#hear(UNANSWERED);
    this.routes.show([]);
  }

  // A place may have been renamed, or taken off the crew's map.
  async checkPlaces() {
    const ids = [...this.stops, ...this.avoided].map(({ id }) => id).filter(Boolean);
    if (!ids.length) return;
    const known = await this.page.source.ask("places", { ids }).catch(() => null);
    if (!known) return;
    const asNow = (place) => (ids.includes(place.id) ? known.filter(({ id }) => id === place.id) : place);
    Object.assign(this, { stops: this.stops.flatMap(asNow), avoided: this.avoided.flatMap(asNow) });
    if (parts.trip.hidden) this.#showStops();
    else this.refresh();
  }

  add(star) {
    const { stops: most } = this.page.state.limits;
    if (this.stops.length >= most) return toast(`A trip has at most ${most} stops.`);
    if (star.id !== this.stops.at(-1)?.id) this.stops.push(star);
    this.avoided = this.avoided.filter((place) => place.id !== star.id);
  }

  avoid(place) {
    const most = this.page.state.limits.avoided - ZONES.length;
    if (this.avoided.length >= most) return toast(`A trip avoids at most ${most} places.`);
    if (!this.avoided.some(({ id }) => id === place.id)) this.avoided.push(place);
    this.stops = this.stops.filter((stop) => stop.id !== place.id);
  }

  #row(role, list, index) {
    const { name } = list[index];
    const remove = () => {
      list.splice(index, 1);
      this.refresh();
    };
    const button = { "aria-label": `Remove ${name}`, "data-name": `${role} ${index}`, onclick: remove };
    return make("li", {}, make("span", { class: "muted" }, role), make("bdi", {}, name), make("button", button, "×"));
  }

  #showStops() {
    const { stops, avoided } = this;
    const role = (index) => (index ? (index < stops.length - 1 ? "Via" : "To") : "From");
    const restart = () => {
      Object.assign(this, { stops: [THE_SHIP], avoided: [] });
      this.refresh();
    };
    const next = ["to start from", "to go to"][stops.length] ?? "to go on to";
    fill(
      parts.stops,
      make(
        "ul",
        { class: "stops" },
        stops.map((_, index) => this.#row(role(index), stops, index)),
        avoided.map((_, index) => this.#row("Avoid", avoided, index)),
      ),
      make(
        "div",
        { class: "buttons" },
        make("span", { class: "muted" }, `Tap or find a star ${next}.`),
        (stops.length !== 1 || stops[0].id) && make("button", { "data-name": "restart", onclick: restart }, "Start again"),
      ),
    );
  }

  refresh() {
    const { source, state, map } = this.page;
    const ticked = (name) => parts.limits.elements[name].checked;
    const trip = {
      stops: this.stops.map(({ id }) => id),
      avoid: [...this.avoided.map(({ id }) => id), ...ZONES.filter(ticked)],
      ...Object.fromEntries(["lanes_only", "round_trip", "deep_space"].map((name) => [name, ticked(name)])),
    };
    parts["deep-space"].hidden = !state.hexes;
    this.#showStops();
    const isNew = this.#asked !== JSON.stringify(trip);
    if (!isNew && this.edition === state.edition) return;
    [this.#asked, this.edition] = [JSON.stringify(trip), state.edition];
    const canPlan = trip.stops.length > 1;
    if (isNew) this.routes.show([], canPlan && line("Planning…", "muted"));
    const heard = (cards) => {
      this.routes.show(cards);
      if (isNew) map.frame(cards);
    };
    const refused = (error) => {
      this.edition = null;
      this.routes.show([], line(error.message, "caution"));
    };
    this.#hear(canPlan ? source.ask("plan", trip) : Promise.resolve([]), heard, refused);
  }
}
