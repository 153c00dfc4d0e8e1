// The part of the map that is in sight, and the gestures that move it or draw on it.

const MOST_ZOOM = 400;
const MARGIN = 36;
const DRAG = 4; // Pixels, beyond which a press is no click.
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class View {
  constructor(data, changed) {
    Object.assign(this, { data, changed, width: 1, height: 1, zoom: 1 });
    const range = (values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ];
    this.bounds = [range(data.x), range(data.y)];
    this.reset();
  }

  get scale() {
    const [across, down] = this.bounds.map(([low, high]) => Math.max(high - low, 1));
    const room = (side) => Math.max(side - 2 * MARGIN, side / 2);
    return this.zoom * Math.min(room(this.width) / across, room(this.height) / down);
  }

  toScreen(x, y) {
    const { scale, centre } = this;
    return [this.width / 2 + (x - centre[0]) * scale, this.height / 2 - (y - centre[1]) * scale];
  }

  toMap(u, v) {
    const { scale, centre } = this;
    return [centre[0] + (u - this.width / 2) / scale, centre[1] - (v - this.height / 2) / scale];
  }

  pointOf(row) {
    return this.toScreen(this.data.x[row], this.data.y[row]);
  }

  reset() {
    this.zoom = 1;
    this.moveTo(this.bounds.map(([low, high]) => (low + high) / 2));
  }

  moveTo(centre) {
    this.centre = this.bounds.map(([low, high], i) => Math.min(Math.max(centre[i], low), high));
    this.changed();
  }

  pan(across, down) {
    this.moveTo(this.toMap(this.width / 2 - across, this.height / 2 - down));
  }

  zoomBy(factor, u = this.width / 2, v = this.height / 2) {
    const fixed = this.toMap(u, v);
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.7), MOST_ZOOM);
    const [nowU, nowV] = this.toScreen(...fixed);
    this.pan(u - nowU, v - nowV);
  }

  // Bring a row into sight, if it is not.
  reveal(row) {
    const [u, v] = this.pointOf(row);
    if (u < 0 || v < 0 || u > this.width || v > this.height) this.moveTo(this.toMap(u, v));
  }

  // The row nearest to a place on the screen and within `reach` pixels, or -1.
  nearest(u, v, reach, lit) {
    const { x, y } = this.data;
    const [a, b] = this.toMap(u, v);
    let [best, least] = [-1, (reach / this.scale) ** 2];
    for (let row = 0; row < x.length; row++) {
      const squared = (x[row] - a) * (x[row] - a) + (y[row] - b) * (y[row] - b);
      if (squared < least && (!lit || lit[row])) [best, least] = [row, squared];
    }
    return best;
  }

  // The rows inside a loop on the screen: a ray from each crosses the loop an odd number of times.
  inside(loop) {
    const { x, y, all } = this.data;
    const corners = loop.map((place) => this.toMap(...place));
    const odd = new Uint8Array(x.length);
    corners.forEach(([x1, y1], i) => {
      const [x0, y0] = corners.at(i - 1);
      const slope = (x1 - x0) / (y1 - y0);
      for (let row = 0; row < x.length; row++) {
        if (y0 > y[row] !== y1 > y[row] && x[row] < x0 + slope * (y[row] - y0)) odd[row] ^= 1;
      }
    });
    return all.filter((row) => odd[row]);
  }
}

// `on` has the callbacks hover, click, loop and lasso, and says by `lassoing` what a drag does.
export function listen(canvas, view, on) {
  const pointers = new Map();
  let press = null;
  const placeOf = (event) => [event.offsetX, event.offsetY];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    const loop = pointers.size === 1 && (event.shiftKey || on.lassoing()) ? [placeOf(event)] : null;
    press = { start: placeOf(event), moved: pointers.size > 1, loop };
  };
  canvas.onpointermove = (event) => {
    const [now, before] = [placeOf(event), pointers.get(event.pointerId)];
    on.hover(before ? null : now);
    if (!before) return;
    press.moved ||= apart(now, press.start) > DRAG;
    if (!press.moved) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((place) => place !== now);
    if (other) view.zoomBy((apart(now, other) + 1) / (apart(before, other) + 1), ...other);
    else if (!press.loop) view.pan(now[0] - before[0], now[1] - before[1]);
    else if (apart(now, press.loop.at(-1)) > DRAG) press.loop.push(now);
    on.loop(press.loop ?? []);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    on.loop([]);
    if (event.type === "pointercancel") return;
    if (!press.moved) on.click(placeOf(event));
    else if (press.loop) on.lasso(view.inside(press.loop));
  };
  canvas.onpointerleave = () => on.hover(null);
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    on.hover(null);
    view.zoomBy(2 ** -Math.min(Math.max(pixels / 300, -1), 1), ...placeOf(event));
  };
  canvas.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[key]) view.pan(...ARROWS[key].map((step) => 60 * step));
    else if ("+=-".includes(key)) view.zoomBy(key === "-" ? 1 / 1.5 : 1.5);
    else if (key === "0" || key === "Home") view.reset();
    else if (key === "Enter") on.open(view.nearest(view.width / 2, view.height / 2, Infinity));
    else return;
    event.preventDefault();
  };
}
