// What the mouse, the fingers and the keys do on the map.

/** @import { Place } from "./types.js" */
/** @import { MapPane } from "./map.js" */

const DRAG = 4; // Pixels, beyond which a press is no click.
const STEP = 60;
/** @type {Record<string, Place>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @type {(event: MouseEvent) => Place} */
const placeOfEvent = (event) => [event.offsetX, event.offsetY];
/** @type {(a: Place, b: Place) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(canvas: HTMLElement, map: MapPane) => void} */
export function listenToPointers(canvas, map) {
  /** @type {Map<number, Place>} */
  const pointers = new Map();
  let press = {
    start: placeOfEvent(new MouseEvent("")),
    hasMoved: false,
    isLasso: false,
    isTouch: false,
  };

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    const start = placeOfEvent(event);
    map.showKeys(false);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, start);
    const isLasso = pointers.size === 1 && (event.shiftKey || map.isLassoing);
    press = { start, hasMoved: pointers.size > 1, isLasso, isTouch: event.pointerType === "touch" };
    map.drawLoop(isLasso ? [start] : []);
  };
  canvas.onpointermove = (event) => {
    const [now, before] = [placeOfEvent(event), pointers.get(event.pointerId)];
    map.hover(before || event.pointerType === "touch" ? null : now);
    if (!before) return;
    press.hasMoved ||= apart(now, press.start) > DRAG;
    if (!press.hasMoved) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((place) => place !== now);
    const last = map.loop.at(-1); // There is none after Esc.
    if (other) map.view.zoomBy((apart(now, other) + 1) / (apart(before, other) + 1), other);
    else if (!press.isLasso) map.view.pan(now[0] - before[0], now[1] - before[1]);
    else if (last && apart(now, last) > DRAG) map.drawLoop([...map.loop, now]);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (event.type === "pointerup" && press.hasMoved && map.loop.length) map.closeLoop();
    map.drawLoop([]);
  };
  // A tap ends with a click. Were it answered sooner, that would fall on what the answer has drawn.
  canvas.onclick = () => press.hasMoved || map.click(press.start, press.isTouch);
  canvas.onpointerleave = () => map.hover(null);
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return; // The page scrolls.
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    map.view.zoomBy(2 ** -Math.min(Math.max(pixels / 300, -1), 1), placeOfEvent(event));
  };
}

/** @type {(canvas: HTMLElement, map: MapPane) => void} */
export function listenToKeys(canvas, map) {
  canvas.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[key]) map.view.pan(STEP * ARROWS[key][0], STEP * ARROWS[key][1]);
    else if (["+", "=", "-"].includes(key)) map.view.zoomBy(key === "-" ? 1 / 1.5 : 1.5);
    else if (key === "0" || key === "Home") map.view.reset();
    else if (key.toLowerCase() === "l") map.setLasso(!map.isLassoing);
    else if (key === "Enter" && map.isLassoing) map.closeLoop(map.centralLoop());
    else if (key === "Enter") map.open(map.aimedAt());
    else return;
    event.preventDefault();
    map.showKeys(true);
  };
  canvas.onkeyup = ({ key }) => key === "Tab" && map.showKeys(true);
  canvas.onblur = () => map.showKeys(false);
}
