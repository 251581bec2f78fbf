// The connection to the GM's server. It mends itself, and is told the whole state each time that it does.

const WITHDRAWN = 4001;
const PROBE_MS = 15000;
const PATIENCE_MS = 3000; // for any word from a connection that may have died in its sleep
const LONG_PAUSE_MS = 800;
const OUT_OF_REACH = "The GM has stopped sharing, or is out of reach.";

// Deleting in a text box can leave half an emoji, which is no text.
function whole(_, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "") : value;
}

class LinkSource {
  live = true;
  #socket = null;
  #waiting = new Map();
  #count = 0;
  #heard = 0;
  #pause = 0;
  #retry = null;
  #over = false;

  start(listener) {
    this.listener = listener;
    const random = [...crypto.getRandomValues(new Uint32Array(4))].join("-");
    this.player = memory.get("id") ?? random;
    memory.set("id", this.player);
    for (const event of ["online", "pageshow", "visibilitychange"]) addEventListener(event, () => this.#probe());
    setInterval(() => this.#probe(), PROBE_MS);
    this.#connect();
  }

  hasTile() {
    return true;
  }

  ask(question, given = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) throw new Error("The GM’s computer is out of reach.");
      this.#waiting.set(++this.#count, { resolve, reject });
      this.#socket.send(JSON.stringify({ ask: question, number: this.#count, ...given }, whole));
    });
  }

  #connect() {
    clearTimeout(this.#retry);
    const address = new URL(`live?player=${encodeURIComponent(this.player)}`, location.href);
    const socket = (this.#socket = new WebSocket(address.href.replace(/^http/, "ws")));
    let first = true;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#heard++;
      if (message.state) {
        this.#pause = 0;
        if (first) this.listener.connection("live", "Live");
        this.listener.state(message.state);
        first = false;
      } else if (message.ping) {
        this.listener.ping(message.ping);
      } else {
        const asker = this.#waiting.get(message.number);
        this.#waiting.delete(message.number);
        if (message.refusal) asker?.reject(new Error(message.refusal));
        else asker?.resolve(message.answer);
      }
    };
    socket.onclose = ({ code, reason }) => this.#lost(code, reason);
  }

  #lost(code, reason) {
    Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
    for (const { reject } of this.#waiting.values()) reject(new Error("The connection was lost."));
    this.#waiting.clear();
    if (code === WITHDRAWN) return this.#giveUp(reason);
    // A moment's gap is not worth a banner.
    this.listener.connection("lost", "Reconnecting…", reason || (this.#pause > LONG_PAUSE_MS && OUT_OF_REACH));
    this.#pause = clamp(this.#pause * 1.5, 250, 3000);
    this.#retry = setTimeout(() => this.#connect(), this.#pause);
    // A socket does not say why it was refused. The link may have been replaced while the phone slept.
    fetch(location.pathname, { method: "HEAD" }).then(
      ({ headers, status }) => {
        if (status === 404 && headers.has("Starnav")) this.#giveUp("This link no longer works. Ask the GM for the new one.");
      },
      () => {},
    );
  }

  #giveUp(reason) {
    this.#over = true;
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onclose = null;
    this.listener.connection("over", "Closed", reason);
  }

  #probe() {
    if (this.#over || document.hidden) return;
    if (!this.#socket) return this.#connect();
    const [socket, heard] = [this.#socket, this.#heard];
    this.ask("awake").catch(() => {});
    setTimeout(() => !this.#over && socket === this.#socket && heard === this.#heard && this.#lost(), PATIENCE_MS);
  }
}
