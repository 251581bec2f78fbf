// The chart's squares, as starnav painted them: fetching those in view, and laying them out.

const MOST_LOADING = 4;
const SPARE_TILES = 12; // kept beyond those in view
const LEAST_SHRUNK = 0.9; // any smaller, and lettering is hard to read

// The columns and rows of the squares that touch some bounds.
function* cellsIn([left, bottom, right, top], size) {
  for (let column = Math.floor(left / size); column < right / size; column++) {
    for (let row = Math.floor(-top / size); row < -bottom / size; row++) yield [column, row];
  }
}

function common(a, b) {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

function isEmpty([left, bottom, right, top]) {
  return left >= right || bottom >= top;
}

function area(box) {
  return isEmpty(box) ? 0 : (box[2] - box[0]) * (box[3] - box[1]);
}

class Tiles {
  #held = new Map(); // the least lately used first
  #loading = new Set();
  #failed = new Set();
  #backdrops = Promise.resolve([]);
  #edition = 0;
  #painted = [];
  complete = false;

  constructor(source, changed) {
    Object.assign(this, { source, changed });
  }

  // What is in view stays until it is replaced, so that nothing blinks.
  show(chart) {
    this.chart = chart;
    this.#edition++;
    this.#failed.clear();
    const asking = chart.backdrops ? this.source.ask("backdrops") : Promise.resolve([]);
    const loaded = async (backdrop) => ({ ...backdrop, image: await loadPicture(backdrop.picture) });
    this.#backdrops = asking.then((list) => Promise.all(list.map(loaded))).catch(() => []);
  }

  levelFor(scale) {
    return Math.max(this.chart.scales.findLastIndex((each) => each * LEAST_SHRUNK <= scale), 0);
  }

  // Where a file has no square at this zoom, one from further off stands in.
  #wanted(level, bounds, found = new Map()) {
    const scale = this.chart.scales[level];
    const size = this.chart.side / scale;
    for (const [column, row] of isEmpty(bounds) ? [] : cellsIn(bounds, size)) {
      const box = [column * size, -(row + 1) * size, (column + 1) * size, -row * size];
      if (this.source.hasTile(level, column, row)) {
        found.set(`${scale} ${column} ${row}`, { level, column, row, scale, box });
      } else if (level) {
        this.#wanted(level - 1, common(box, bounds), found);
      }
    }
    return found;
  }

  async #load(key, spot) {
    const edition = this.#edition;
    const furthest = this.chart.scales[0];
    this.#loading.add(key);
    try {
      const { level, column, row } = spot;
      const address = await this.source.ask("tile", { level, column, row });
      const backdrops = await this.#backdrops;
      const old = this.#held.get(key);
      const isSame = old?.address === address && !old.backdrops.length && !backdrops.length;
      const tile = isSame ? old : { ...spot, address, backdrops, image: await loadPicture(address) };
      // The zooms are numbered afresh when the map grows.
      if (furthest === this.chart.scales[0]) this.#held.set(key, Object.assign(tile, { edition }));
    } catch {
      this.#failed.add(key);
      setTimeout(() => this.#failed.delete(key) && this.changed(), 1000);
    }
    this.#loading.delete(key);
    this.changed();
  }

  // A drawing is slow to paint, so it is painted once for each zoom that the map comes to rest at.
  #bitmap(tile, pixels, atRest) {
    if (!tile.image.isVector) return tile.image;
    if (tile.bitmap && (!atRest || tile.bitmap.width === pixels)) return tile.bitmap;
    tile.bitmap = make("canvas", { width: pixels, height: pixels });
    const pen = tile.bitmap.getContext("2d");
    const [left, , right, top] = tile.box;
    const scale = pixels / (right - left);
    pen.fillStyle = this.chart.ground;
    pen.fillRect(0, 0, pixels, pixels);
    for (const { image, bounds, opacity } of tile.backdrops) {
      pen.globalAlpha = opacity;
      const [wide, high] = [bounds[2] - bounds[0], bounds[3] - bounds[1]];
      pen.drawImage(image, (bounds[0] - left) * scale, (top - bounds[3]) * scale, wide * scale, high * scale);
    }
    pen.globalAlpha = 1;
    pen.drawImage(tile.image, 0, 0, pixels, pixels);
    return tile.bitmap;
  }

  #fetch(wanted, view) {
    const away = ({ box }) => Math.hypot(box[0] + box[2] - 2 * view.x, box[1] + box[3] - 2 * view.y);
    const owed = [...wanted].filter(([key]) => this.#held.get(key)?.edition !== this.#edition);
    for (const [key, spot] of owed.sort((a, b) => away(a[1]) - away(b[1]))) {
      const isDue = !this.#loading.has(key) && !this.#failed.has(key);
      if (isDue && this.#loading.size < MOST_LOADING) this.#load(key, spot);
    }
    this.complete = !owed.length;
  }

  #forget(wanted) {
    for (const key of wanted.keys()) {
      const tile = this.#held.get(key);
      if (this.#held.delete(key)) this.#held.set(key, tile);
    }
    for (const [key, tile] of this.#held) {
      const isSpare = tile.edition !== this.#edition || this.#held.size > wanted.size + SPARE_TILES;
      if (isSpare && !wanted.has(key)) this.#held.delete(key);
    }
  }

  // The boxes that names take up in the squares last painted, in the page's pixels.
  names(view) {
    return this.#painted.flatMap((tile) => {
      const [x, y] = view.toPixel(tile.box[0], tile.box[3]);
      const grow = view.scale / tile.scale;
      tile.names ??= JSON.parse(tile.image.about || "[]");
      return tile.names.map((box) => box.map((edge, side) => (side % 2 ? y : x) + edge * grow));
    });
  }

  // In device pixels. Squares of other zooms fill in under those that have yet to come.
  paint(pen, view, density, atRest) {
    const inView = common(view.bounds, this.chart.bounds);
    const wanted = this.#wanted(this.levelFor(view.scale), inView);
    this.#fetch(wanted, view);
    this.#forget(wanted);
    const hasGaps = [...wanted.keys()].some((key) => !this.#held.has(key));
    const standIns = [...this.#held].filter(([key]) => hasGaps && !wanted.has(key));
    const own = [...this.#held].filter(([key]) => wanted.has(key));
    this.#painted = own.map(([, tile]) => tile);
    const coarseFirst = (a, b) => a[1].scale - b[1].scale;
    for (const [key, tile] of [...standIns.sort(coarseFirst), ...own.sort(coarseFirst)]) {
      const isOwn = wanted.has(key) && view.scale < 3 * tile.scale;
      if (isEmpty(common(tile.box, inView))) continue;
      const [x, y] = view.toPixel(tile.box[0], tile.box[3]).map((each) => Math.floor(each * density + 0.5001));
      const size = Math.ceil((this.chart.side * density * view.scale) / tile.scale - 1e-6);
      const bitmap = this.#bitmap(tile, isOwn ? size : this.chart.side * 2, atRest && isOwn);
      pen.drawImage(bitmap, x, y, size, size);
    }
  }
}
