// What every part of the page uses.

// Found before any of the GM's pages are shown, since those have ids of their own.
const parts = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));

// Strings among the children become text, so nothing that anyone typed is read as markup.
function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function line(text, look = "") {
  return text && make("p", { class: look }, text);
}

// Only for HTML that starnav wrote, in which users' text is escaped.
function written(html) {
  if (!html) return null;
  const node = make("div", { class: "page" });
  node.innerHTML = html;
  return node;
}

function placeLink(id, text) {
  return id ? make("a", { href: `#at/${encodeURIComponent(id)}` }, text) : text;
}

// Replaces what a box holds. A control with the same data-name keeps its focus, and stays open.
function fill(box, ...children) {
  const named = () => [...box.querySelectorAll("[data-name]")];
  const before = new Map(named().map((node) => [node.dataset.name, node]));
  const focused = document.activeElement;
  box.replaceChildren(...children.flat().filter(Boolean));
  for (const node of named()) {
    const old = before.get(node.dataset.name);
    if (old?.open) node.open = true;
    if (old?.contains(focused)) (node.querySelector("summary") ?? node).focus({ preventScroll: true });
  }
}

function say(node, text) {
  node.textContent = text ?? "";
  node.hidden = !text;
}

let toastTimer;
function toast(text, ...buttons) {
  fill(parts.toast, make("span", {}, text), buttons);
  parts.toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (parts.toast.hidden = true), 6000);
}

// Wraps the asking of a question, so that only the answer to the latest is heard.
function latestOnly() {
  let latest = 0;
  return (asking, heard, refused = (error) => toast(error.message)) => {
    const turn = ++latest;
    asking.then(
      (answer) => turn === latest && heard(answer),
      (error) => turn === latest && refused(error),
    );
  };
}

// As the latest question, it has every answer that is still to come ignored.
const UNANSWERED = { then() {} };

function unpacked(letters) {
  const text = atob(letters);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const PACKED_SVG = "data:application/gzip;base64,";

async function loadPicture(address) {
  const image = new Image();
  image.isVector = address.startsWith(PACKED_SVG);
  if (image.isVector) {
    const svg = await unpacked(address.slice(PACKED_SVG.length)).arrayBuffer();
    image.about = /<desc>([^<]*)/.exec(new TextDecoder().decode(svg))?.[1];
    address = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  }
  try {
    await new Promise((loaded, failed) => {
      Object.assign(image, { onload: loaded, onerror: failed, src: address });
    });
  } finally {
    if (image.isVector) URL.revokeObjectURL(address);
  }
  return image;
}

// A browser may refuse a page any storage.
const memory = {
  get(key) {
    try {
      return localStorage.getItem(`starnav ${key}`);
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`starnav ${key}`, value);
    } catch {}
  },
};

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
