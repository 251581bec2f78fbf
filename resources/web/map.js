// The map: where it looks, and the marks that lie over the chart's squares.

const INK = "#e4eaf6";
const ACCENT = "#56c2f0";
const PING = "#ffd166";
const PING_MS = 6000;
// Pixels across and down. Nearer the edge, a star or its name may be under the search box or a button.
const CLEAR_MARGINS = [54, 80];
const FRAME_MARGINS = [60, 86];
const TAG_HALF = 9; // pixels high
const REST_MS = 140;
const READABLE = 38; // pixels to a hex, at which most stars have their names

class MapView {
  x = 0;
  y = 0;
  scale = 1; // pixels to a parsec
  width = 1;
  height = 1;
  routes = { cards: [], chosen: null };
  ship = null;
  marked = null;
  letterBoxes = [];
  #pings = [];
  #frame = 0;
  #moved = 0;

  constructor(canvas, source) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.tiles = new Tiles(source, () => this.update());
    new ResizeObserver(() => this.chart && this.#paint()).observe(canvas);
    for (const event of ["focus", "blur", "keyup"]) canvas.addEventListener(event, () => this.update());
  }

  show(chart) {
    this.chart = chart;
    this.tiles.show(chart);
    this.update();
  }

  #measure() {
    this.width = Math.max(this.canvas.clientWidth, 1);
    this.height = Math.max(this.canvas.clientHeight, 1);
  }

  toPixel(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (this.y - y) * this.scale + this.height / 2];
  }

  toMap(across, down) {
    return [this.x + (across - this.width / 2) / this.scale, this.y - (down - this.height / 2) / this.scale];
  }

  get bounds() {
    return [...this.toMap(0, this.height), ...this.toMap(this.width, 0)];
  }

  get #density() {
    return Math.min(devicePixelRatio, 2);
  }

  // A square is then a whole number of pixels wide, so that no seam cuts through a name.
  #allowed(wanted) {
    const { scales, side } = this.chart;
    const scale = clamp(wanted, scales[0] / 2, scales.at(-1) * 1.6);
    const step = scales[this.tiles.levelFor(scale)] / (side * this.#density);
    return Math.round(scale / step) * step;
  }

  look(x, y, scale = this.scale) {
    if (!this.chart) return;
    const [left, bottom, right, top] = this.chart.bounds;
    Object.assign(this, { x: clamp(x, left, right), y: clamp(y, bottom, top), scale: this.#allowed(scale) });
    this.#moved = performance.now();
    this.update();
  }

  pan(across, down) {
    this.look(this.x - across / this.scale, this.y + down / this.scale);
  }

  zoom(factor, across = this.width / 2, down = this.height / 2) {
    if (!this.chart) return;
    const [x, y] = this.toMap(across, down);
    const shrink = this.scale / this.#allowed(this.scale * factor);
    this.look(x + (this.x - x) * shrink, y + (this.y - y) * shrink, this.scale / shrink);
  }

  get readable() {
    return READABLE / this.chart.spacing;
  }

  scaleFor([left, bottom, right, top], [side, end] = [0, 0]) {
    this.#measure();
    const room = (pixels, margin) => Math.max(pixels - 2 * margin, pixels / 3);
    return Math.min(room(this.width, side) / (right - left), room(this.height, end) / (top - bottom));
  }

  fit(bounds, margins = [0, 0], most = 2 * this.readable) {
    const scale = Math.min(this.scaleFor(bounds, margins), most);
    this.look((bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2, scale);
  }

  isInView(x, y, [side, end] = [16, 16]) {
    this.#measure();
    const [across, down] = this.toPixel(x, y);
    return across > side && across < this.width - side && down > end && down < this.height - end;
  }

  goTo({ x, y }) {
    this.look(x, y, Math.max(this.scale, this.readable));
  }

  // It moves only if some of them is out of view, or with `always`, and never to a scale below `least`.
  frame(cards, { always = false, least = 0 } = {}) {
    const ends = cards.flatMap((card) => card.legs).flatMap(({ line }) => [line.slice(0, 2), line.slice(2)]);
    if (!ends.length || (!always && ends.every(([x, y]) => this.isInView(x, y, CLEAR_MARGINS)))) return;
    const [xs, ys] = [0, 1].map((axis) => ends.map((end) => end[axis]));
    const bounds = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    if (this.scaleFor(bounds, FRAME_MARGINS) < least) return;
    this.fit(bounds, FRAME_MARGINS, always ? 1.5 * this.readable : this.scale);
  }

  showRoutes(cards, chosen) {
    this.routes = { cards, chosen };
    this.update();
  }

  ping(ping) {
    this.#pings.push({ ...ping, since: performance.now() });
    this.update();
  }

  update() {
    this.canvas.ariaBusy = "true";
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.chart) this.#paint();
    });
  }

  #paint() {
    const { canvas, pen } = this;
    const density = this.#density;
    const now = performance.now();
    const atRest = now - this.#moved > REST_MS;
    this.#measure();
    const [wide, high] = [this.width, this.height].map((size) => Math.round(size * density));
    if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
    pen.resetTransform();
    pen.fillStyle = this.chart.ground;
    pen.fillRect(0, 0, wide, high);
    this.#paintChart(density, atRest);
    pen.scale(density, density);
    pen.lineCap = pen.lineJoin = "round";
    this.#paintRoutes();
    if (this.ship) this.#ring(this.ship.x, this.ship.y, this.#halo + 1, INK, 1.2, [2, 4]);
    if (this.marked) this.#ring(this.marked.x, this.marked.y, this.#halo + 1, ACCENT, 2.5);
    this.#pings = this.#pings.filter((ping) => now - ping.since < PING_MS);
    for (const ping of this.#pings) this.#paintPing(ping, Math.max(now - ping.since, 0));
    this.#paintRuler();
    if (canvas.matches(":focus-visible")) this.#ring(this.x, this.y, 16, ACCENT, 2, [6, 6.57]);
    if (!atRest || this.#pings.length) this.update();
    canvas.ariaBusy = String(!this.tiles.complete);
  }

  #paintChart(density, atRest) {
    const [left, bottom, right, top] = common(this.chart.bounds, this.bounds);
    const [x, y] = this.toPixel(left, top).map((each) => Math.floor(each * density));
    const size = (parsecs) => Math.ceil(parsecs * this.scale * density) + 1;
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x, y, size(right - left), size(top - bottom));
    this.pen.clip();
    this.pen.imageSmoothingQuality = atRest ? "high" : "low";
    this.tiles.paint(this.pen, this, density, atRest);
    this.pen.restore();
  }

  get #halo() {
    return clamp(0.22 * this.scale * this.chart.spacing, 4, 16);
  }

  #stroke(color, width, dashes = []) {
    Object.assign(this.pen, { strokeStyle: color, lineWidth: width });
    this.pen.setLineDash(dashes);
    this.pen.stroke();
  }

  #ring(x, y, radius, color, width, dashes) {
    this.pen.beginPath();
    this.pen.arc(...this.toPixel(x, y), radius, 0, 2 * Math.PI);
    this.#stroke(color, width, dashes);
  }

  // It stops short of the stars at its ends.
  #trace(line) {
    const [ax, ay, bx, by] = [...this.toPixel(line[0], line[1]), ...this.toPixel(line[2], line[3])];
    const trim = Math.min(this.#halo / Math.hypot(bx - ax, by - ay), 0.3);
    this.pen.beginPath();
    this.pen.moveTo(ax + (bx - ax) * trim, ay + (by - ay) * trim);
    this.pen.lineTo(bx - (bx - ax) * trim, by - (by - ay) * trim);
  }

  #paintRoutes() {
    const { cards, chosen } = this.routes;
    const others = cards.filter((card) => card !== chosen).flatMap((card) => card.legs);
    this.pen.globalCompositeOperation = "lighten"; // so that the chart's lettering shows through
    for (const line of new Map(others.map((leg) => [String(leg.line), leg.line])).values()) {
      this.#trace(line);
      this.#stroke(`${INK}b0`, 1.8, [6, 6]);
    }
    for (const { line, color } of chosen?.legs ?? []) {
      this.#trace(line);
      this.#stroke(`${color}d8`, 3.5);
      if (this.scale > this.readable / 4) this.#ring(line[2], line[3], this.#halo, INK, 1.2);
    }
    this.pen.globalCompositeOperation = "source-over";
    this.#paintLetters();
  }

  // Each sits on its leg or just beside it, wherever it hides the least of the names, stars and other letters.
  #paintLetters() {
    const { cards, chosen } = this.routes;
    const posts = cards.flatMap((card) => card.posts ?? []);
    this.letterBoxes = [];
    if (!posts.length) return;
    const around = (x, y, wide, high = wide) => [x - wide, y - high, x + wide, y + high];
    const stops = cards.flatMap((card) => card.legs).flatMap(({ line }) => [line.slice(0, 2), line.slice(2)]);
    const taken = [...this.tiles.names(this), ...stops.map(([x, y]) => around(...this.toPixel(x, y), this.#halo))];
    for (const { line, letters, needed } of posts.sort((a, b) => b.needed - a.needed)) {
      const [ax, ay, bx, by] = [...this.toPixel(line[0], line[1]), ...this.toPixel(line[2], line[3])];
      const [length, half] = [Math.hypot(bx - ax, by - ay) || 1, this.#halfWidth(letters)];
      let best = { cost: Infinity };
      for (const aside of [0, 10, -10, 20, -20, 30, -30]) {
        for (const along of [0, -0.1, 0.1, -0.2, 0.2, -0.3, 0.3]) {
          const share = 0.5 + along * Math.min(1, 200 / length);
          const foot = [ax + share * (bx - ax), ay + share * (by - ay)];
          const spot = [foot[0] + (aside * (by - ay)) / length, foot[1] - (aside * (bx - ax)) / length];
          const box = around(...spot, half, TAG_HALF);
          const hidden = taken.reduce((sum, other) => sum + area(common(box, other)), 0);
          const cost = hidden + Math.abs(aside) / 2 + Math.abs(along);
          if (cost < best.cost) best = { cost, hidden, foot, spot, box, aside };
        }
      }
      if (!needed && (best.hidden || Math.abs(best.aside) > 10)) continue; // its routes have letters elsewhere
      const color = letters.includes(chosen?.letter) ? ACCENT : INK;
      this.pen.beginPath();
      for (const point of [best.foot, best.spot]) this.pen.lineTo(...point);
      this.#stroke(color, 1.2);
      this.#tag(letters, ...best.spot, color);
      taken.push(best.box);
      this.letterBoxes.push(best.box);
    }
  }

  #halfWidth(text) {
    this.pen.font = "bold 12px system-ui, sans-serif";
    return Math.max(this.pen.measureText(text).width / 2 + 4, TAG_HALF);
  }

  #tag(text, across, down, color) {
    const { pen } = this;
    const half = this.#halfWidth(text);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(across - half, down - TAG_HALF, 2 * half, 2 * TAG_HALF, TAG_HALF);
    pen.fill();
    pen.fillStyle = this.chart.ground;
    pen.fillText(text, across, down + 1);
  }

  #paintPing({ x, y, name }, age) {
    const fading = Math.min((PING_MS - age) / 800, 1);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    for (const lag of [0, 0.5]) {
      const spread = ((isStill ? 0.2 : age / 1400) + lag) % 1;
      this.pen.globalAlpha = fading * (1 - spread);
      this.#ring(x, y, 6 + 34 * spread, PING, 3);
    }
    const [across, down] = this.toPixel(x, y);
    this.pen.globalAlpha = fading;
    this.#tag(name, across, down - 36, PING);
    this.pen.globalAlpha = 1;
  }

  #paintRuler() {
    const { pen } = this;
    const [parsecs, text] = this.chart.rulers[this.tiles.levelFor(this.scale)];
    const [length, foot] = [parsecs * this.scale, this.height - 12];
    pen.fillStyle = `${this.chart.ground}d0`;
    pen.fillRect(6, foot - 22, Math.max(length, 40) + 12, 28);
    pen.beginPath();
    for (const [across, up] of [[0, 4], [0, 0], [length, 0], [length, 4]]) pen.lineTo(12 + across, foot - up);
    this.#stroke(INK, 1.2);
    Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "left", textBaseline: "alphabetic" });
    pen.fillStyle = INK;
    pen.fillText(text, 12, foot - 8);
  }
}
