// The answers that a file holds. It takes the same questions as the server, apart from planning and voting.

const MOST_FOUND = 20;
const LOG_PAGE = 50;

// As starnav folds the words that it searches.
function folded(text) {
  const lower = text.trim().toUpperCase().toLowerCase().replaceAll("’", "'").replaceAll("ς", "σ");
  return lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
}

class FileSource {
  live = false;
  #nodes = new Map([...document.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
  #read = new Map();

  #part(name) {
    if (!this.#read.has(name)) this.#read.set(name, unpacked(this.#nodes.get(name).textContent).json());
    return this.#read.get(name);
  }

  async start(listener) {
    listener.state(await this.#part("state"));
    // Once the map is up, so that the first tap need not wait for them.
    setTimeout(() => ["places", "pages", "ways"].forEach((name) => this.#part(name)), 700);
  }

  hasTile(level, column, row) {
    return this.#nodes.has(`tile ${level} ${column} ${row}`);
  }

  async ask(question, given = {}) {
    switch (question) {
      case "tile":
        return this.#nodes.get(`tile ${given.level} ${given.column} ${given.row}`).textContent;
      case "search":
        return this.#search(folded(given.text));
      case "pick":
        return this.#pick(given);
      case "page":
        return this.#page(given.id);
      case "ways":
        return this.#ways(given.id);
      case "log": {
        const { lines, total } = await this.#part("log");
        return { lines: lines.slice(given.start, given.start + LOG_PAGE), total };
      }
      default:
        return this.#part(question);
    }
  }

  // Each place's words begin with its name.
  async #search(text) {
    const rank = ({ words }) => {
      const [name] = words.split("\n", 1);
      return name === text ? 0 : name.startsWith(text) ? 1 : name.includes(text) ? 2 : 3;
    };
    const found = (await this.#part("places")).filter((place) => place.words.includes(text));
    return found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_FOUND);
  }

  async #pick({ x, y, reach }) {
    let nearest = null;
    for (const place of await this.#part("places")) {
      const away = Math.hypot(place.x - x, place.y - y);
      if (place.star && place.id === place.home && away < reach) [nearest, reach] = [place, away];
    }
    return nearest;
  }

  async #page(id) {
    const places = await this.#part("places");
    const home = places.find((place) => place.id === id)?.home;
    if (!home) throw new Error("That place is not in this file.");
    return { ...places.find((place) => place.id === home), html: (await this.#part("pages"))[home] };
  }

  async #ways(id) {
    const { cards, legs, trouble } = await this.#part("ways");
    if (!Object.hasOwn(cards, id)) throw new Error(trouble);
    return cards[id].map((card) => ({ ...card, key: String(card.legs), legs: card.legs.map((at) => legs[at]) }));
  }
}
