// The map itself: its points, names, tip and lasso.

/** @import { Grouping, Place, Scene } from "./types.js" */
import { chooseGroup, chooseSubject, insideLoop } from "./choice.js";
import { groupedColumns, groupingOf, similarTo } from "./data.js";
import { byId, el, fill, toast } from "./dom.js";
import { Dots } from "./dots.js";
import { listenToKeys, listenToPointers } from "./gestures.js";
import { caption, snippet } from "./lists.js";
import { Names } from "./names.js";
import { View } from "./view.js";

const [PICK, TOUCH] = [10, 18]; // Pixels.
const MOST_CORNERS = 40;

/** @type {(scene: Scene) => Grouping} */
export function colouring({ data, state, book }) {
  const column = groupedColumns(data).find(({ name }) => name === state.colour);
  return column ? groupingOf(data, column) : book.byTopic;
}

export class MapPane {
  /** @param {Scene} scene @param {(camera: number[]) => void} moved */
  constructor(scene, moved) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("dots"));
    this.scene = scene;
    this.dots = new Dots(canvas, scene.data);
    this.names = new Names(byId("names"), scene.data);
    this.view = new View(scene.data, () => {
      moved(this.view.camera);
      this.redraw();
    });
    /** @type {Place[]} */
    this.loop = [];
    this.isLassoing = false;
    this.pointed = -1;
    this.frame = 0;
    byId("zoom-in").onclick = () => this.view.zoomBy(2);
    byId("zoom-out").onclick = () => this.view.zoomBy(1 / 2);
    byId("reset").onclick = () => this.view.reset();
    byId("lasso").onclick = ({ detail }) => {
      this.setLasso(!this.isLassoing);
      if (detail || !this.isLassoing) return;
      canvas.focus(); // It was pressed by a key, so the keys go on.
      this.showKeys(true);
    };
    listenToPointers(canvas, this);
    listenToKeys(canvas, this);
    this.resizing = new ResizeObserver(() => this.redraw());
    this.resizing.observe(byId("map"));
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    this.pointed = -1;
    this.redraw();
  }

  redraw() {
    byId("tip").hidden = true;
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const { view, scene } = this;
      const { mask, units } = scene.choice;
      const groups = colouring(scene);
      [view.width, view.height] = [byId("map").clientWidth, byId("map").clientHeight];
      // A finger scrolls the page past the whole map, and moves one that is zoomed in.
      byId("dots").style.touchAction = view.zoom > 1 || this.isLassoing ? "none" : "pan-y";
      if (!view.width) return;
      this.dots.draw(view, groups, mask, units.length);
      const tools = {
        left: 0,
        top: 0,
        right: byId("tools").offsetWidth + 8,
        bottom: byId("tools").offsetHeight + 8,
      };
      this.names.draw(view, scene.book, mask, groups === scene.book.byTopic, [tools]);
      this.point(byId("keys").hidden ? this.pointed : this.aimedAt());
    });
  }

  /** Rings a unit and the open one, and ties the open one to its similar ones. @param {number} unit */
  point(unit) {
    this.pointed = unit;
    const { view, scene } = this;
    const opened = scene.state.opened.at(-1) ?? -1;
    const rings = [unit, opened].filter((i) => i >= 0).map((i) => view.placeOf(i));
    const ends = opened < 0 ? [] : similarTo(scene.data, opened).map((i) => view.placeOf(i));
    byId("ring").setAttribute(
      "d",
      rings.map(([u, v]) => `M${u - 7} ${v}a7 7 0 1 0 0-.01z`).join(""),
    );
    byId("ties").setAttribute("d", ends.map((end) => `M${view.placeOf(opened)}L${end}`).join(""));
  }

  /** The unit that Enter opens: the chosen one nearest to the centre. */
  aimedAt() {
    return this.view.nearest(
      [this.view.width / 2, this.view.height / 2],
      Infinity,
      this.scene.choice.mask,
    );
  }

  /** @param {boolean} isShown */
  showKeys(isShown) {
    byId("keys").hidden = !isShown;
    this.point(isShown ? this.aimedAt() : -1);
    this.drawLoop(isShown && this.isLassoing ? this.centralLoop() : []);
  }

  /** The lasso of the keyboard is a circle, under which the map moves. @returns {Place[]} */
  centralLoop() {
    const { width, height } = this.view;
    const radius = Math.min(width, height) / 4;
    return Array.from({ length: MOST_CORNERS }, (_, i) => {
      const angle = (2 * Math.PI * i) / MOST_CORNERS;
      return [width / 2 + radius * Math.cos(angle), height / 2 + radius * Math.sin(angle)];
    });
  }

  /** What lies at a place: a name, or else a unit or -1. @param {Place} place @param {number} reach */
  pick(place, reach) {
    const { mask } = this.scene.choice;
    const label = this.names.at(place);
    if (label) return { label, unit: -1 };
    const lit = this.view.nearest(place, reach, mask);
    return { unit: lit >= 0 || !mask ? lit : this.view.nearest(place, reach, null) };
  }

  /** @param {Place | null} place */
  hover(place) {
    const { label, unit } = place ? this.pick(place, PICK) : { label: undefined, unit: -1 };
    const tip = byId("tip");
    byId("dots").style.cursor = this.isLassoing
      ? "crosshair"
      : label || unit >= 0
        ? "pointer"
        : "grab";
    if (byId("keys").hidden) this.point(unit);
    tip.hidden = unit < 0;
    if (!place || unit < 0) return;
    const { data, book, choice } = this.scene;
    const captions = [...new Set([book.byTopic, colouring(this.scene)])].map((groups) =>
      el("div", {}, caption(groups, unit)),
    );
    fill(tip, [snippet(data.units[unit], choice.terms), ...captions]);
    const [u, v] = place;
    const isAbove = v + 16 + tip.offsetHeight > this.view.height;
    tip.style.left = `${Math.max(Math.min(u + 12, this.view.width - tip.offsetWidth - 4), 0)}px`;
    tip.style.top = `${Math.max(isAbove ? v - 16 - tip.offsetHeight : v + 16, 0)}px`;
  }

  /** @param {Place} place @param {boolean} isTouch */
  click(place, isTouch) {
    if (this.isLassoing) return toast("Drag a loop round some points.");
    const { label, unit } = this.pick(place, isTouch ? TOUCH : PICK);
    if (label?.group) chooseGroup(this.scene, label.group);
    else if (label) chooseSubject(this.scene, { detail: String(label.index) });
    else this.open(unit);
  }

  /** @param {number} unit */
  open(unit) {
    if (unit >= 0) this.scene.go({ opened: [unit], showsPanel: true });
  }

  /** @param {boolean} isOn */
  setLasso(isOn) {
    this.isLassoing = isOn;
    byId("lasso").setAttribute("aria-pressed", String(isOn));
    this.drawLoop([]);
    this.redraw();
  }

  /** @param {Place[]} places */
  drawLoop(places) {
    this.loop = places;
    byId("loop").setAttribute("d", places.length ? `M${places.join("L")}z` : "");
  }

  /** A loop with none of the chosen units in it changes nothing. */
  closeLoop(places = this.loop) {
    const step = Math.ceil(places.length / MOST_CORNERS);
    const corners = places.filter((_, i) => i % step === 0);
    const loop = corners
      .flatMap((place) => this.view.toMap(...place))
      .map((value) => Number(value.toFixed(3)));
    const { data, choice, go } = this.scene;
    const others = [...choice.masks].filter(([name]) => name !== "loop").map(([, mask]) => mask);
    this.setLasso(false);
    if (insideLoop(data, loop).some((mark, i) => mark && others.every((mask) => mask[i])))
      go({ loop, opened: [], showsPanel: true });
    else
      toast(
        others.length
          ? "None of the chosen texts is in that loop."
          : "There is no text in that loop.",
      );
  }
}
