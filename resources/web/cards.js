// Routes as cards, of which one is drawn boldly on the map. Every word and figure comes from starnav.

function legRow(leg) {
  const risk = make("span", { class: "risk" }, leg.risk);
  risk.style.color = leg.color;
  return make(
    "li",
    {},
    line(leg.before, "fuel"),
    make("p", { class: "spread" }, make("b", {}, placeLink(leg.star, leg.to)), make("span", {}, leg.date), risk),
    line(leg.figures, "muted"),
  );
}

class RouteList {
  cards = [];
  #key = null; // the player's own pick

  // `extras` gives a card its button, such as one to vote, and anything to go below that.
  constructor(box, map, extras) {
    Object.assign(this, { box, map, extras });
  }

  get chosen() {
    const { cards } = this;
    return cards.find((card) => card.key === this.#key) ?? cards.find((card) => card.chosen) ?? cards[0];
  }

  show(cards, ...above) {
    Object.assign(this, { cards, above });
    this.redraw();
  }

  redraw() {
    fill(this.box, this.above ?? [], this.cards.flatMap((card, at) => [this.#heading(card, at), this.#card(card)]));
    if (!this.box.closest("[hidden]")) this.map.showRoutes(this.cards, this.chosen);
  }

  // Proposals come after the GM's options, and may lead somewhere else.
  #heading(card, at) {
    const text = card.by ? !this.cards[at - 1]?.by && "Proposals" : card.letter && !at && card.trip;
    return text && make("h3", { class: "aside" }, text);
  }

  bringIntoView(key) {
    const card = this.cards.find((each) => each.key === key);
    if (!card) return;
    this.#choose(card);
    this.box.querySelector(".chosen").scrollIntoView({ block: "nearest" });
  }

  #choose(card) {
    this.#key = card.key;
    this.redraw();
    this.map.frame([card]);
  }

  #card(card) {
    const isChosen = card === this.chosen;
    const head = make(
      "button",
      { class: "head", "aria-pressed": isChosen, "data-name": card.key, onclick: () => this.#choose(card) },
      make(
        "span",
        { class: "spread" },
        card.letter && make("span", { class: "letter" }, card.letter),
        make("b", {}, card.by ? `${card.by} proposes` : card.name || "Route"),
        card.chosen && this.cards.length > 1 && make("span", { class: "chip" }, "On the GM’s map"),
        make("strong", {}, card.time),
      ),
      make("span", { class: "figures" }, [`Arrives ${card.arrives}`, ...card.figures].map((text) => make("span", {}, text))),
    );
    const legs = make(
      "details",
      { "data-name": `legs ${card.key}` },
      make("summary", {}, card.by ? `${card.trip}. ${card.way}` : card.way),
      line(card.why, "muted"),
      make("ol", { class: "legs" }, card.legs.map(legRow)),
    );
    const [button, below] = this.extras ? this.extras(card) : [];
    const foot = make("div", { class: "foot" }, legs, button);
    const look = isChosen ? "card chosen" : "card";
    return make("article", { class: look }, head, line(card.caution, "caution"), line(card.fuel, "fuel"), foot, below);
  }
}
