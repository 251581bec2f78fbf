// Fingers, the mouse and the keyboard on the map. `tapped` and `held` are given a point in parsecs.

const SLOP = 8; // pixels that a tap may wander
const HOLD_MS = 550;
const KEY_STEP = 24;
const ZOOM_STEP = 1.6;

function listenToPointers(map, { tapped, held }) {
  const { canvas } = map;
  const down = new Map();
  let press = null; // while it may yet be a tap

  const pointOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const grip = () => {
    const [a, b = a] = down.values();
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };
  const endPress = () => {
    clearTimeout(press?.timer);
    press = null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const point = pointOf(event);
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, point);
    endPress();
    if (down.size > 1) return;
    const hold = () => {
      endPress();
      held(...map.toMap(...point));
    };
    press = { point, timer: held && setTimeout(hold, HOLD_MS) };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!down.has(event.pointerId)) return;
    const point = pointOf(event);
    if (press && Math.hypot(point[0] - press.point[0], point[1] - press.point[1]) < SLOP) return;
    endPress();
    const before = grip();
    down.set(event.pointerId, point);
    const now = grip();
    map.pan(now.x - before.x, now.y - before.y);
    if (before.span && now.span) map.zoom(now.span / before.span, now.x, now.y);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(ending, (event) => {
      down.delete(event.pointerId);
      if (press && ending === "pointerup") tapped(...map.toMap(...press.point));
      endPress();
    });
  }
  forbidFling(canvas);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const turned = (event) => {
    event.preventDefault();
    // A trackpad's pinch comes as small turns with Ctrl held, and some wheels count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1) * (event.ctrlKey ? 4 : 1);
    map.zoom(Math.exp(-clamp(pixels, -200, 200) / 400), ...pointOf(event));
  };
  canvas.addEventListener("wheel", turned, { passive: false });
}

// Chromium follows a flick with an unseen fling, even where `touch-action` allows no scrolling.
// The next tap would only stop that, and press nothing.
function forbidFling(element) {
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
}

function listenToKeys(map, { tapped, held, toShip }) {
  map.canvas.addEventListener("keydown", (event) => {
    const step = KEY_STEP * (event.shiftKey ? 6 : 1);
    const action = {
      arrowleft: () => map.pan(step, 0),
      arrowright: () => map.pan(-step, 0),
      arrowup: () => map.pan(0, step),
      arrowdown: () => map.pan(0, -step),
      "+": () => map.zoom(ZOOM_STEP),
      "=": () => map.zoom(ZOOM_STEP),
      "-": () => map.zoom(1 / ZOOM_STEP),
      0: () => map.fit(map.chart.bounds),
      enter: () => tapped(map.x, map.y),
      s: toShip,
      p: held && (() => held(map.x, map.y)),
    }[event.key.toLowerCase()];
    if (action && map.chart && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  });
}
