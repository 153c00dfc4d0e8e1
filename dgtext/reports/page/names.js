// Names on the map. A name keeps off other groups' points and chosen points, unless it is a
// theme's that has no other place.

/** @import { Book, Data, Group, Place, Spot } from "./types.js" */
/** @import { View } from "./view.js" */
import { mixed } from "./data.js";
import { clip, el, fill } from "./dom.js";
import { penOf } from "./dots.js";

/**
 * @typedef {object} Label
 * @property {Group["kind"] | "detail"} kind
 * @property {number} index In its grouping.
 * @property {Group | null} group
 * @property {string} name
 * @property {Spot} spot
 * @property {string} colour
 */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{label: Label, box: Box, lines: string[], size: number, end: Place}} PlacedName */

const DETAIL_ZOOM = 3.5;
const LINE = 18; // Characters.
const CELL = 3; // Pixels.
const [FREE, MIXED] = [-1, -2];
const DIRECTIONS = 12;
const RINGS = [0, 0.6, 1, 1.25, 1.6]; // How far out a name may stand, in radii of its crowd.
const GAPS = [2, 14]; // And how many pixels farther.
const [PADDING, BESIDE_ANOTHER] = [14, 45]; // Pixels.
const ON_ANOTHER = 3; // The cost of covering another group's cell, where one's own costs 1.
const MOST_LABELS = 250;
const SIZES = { parent: 14, theme: 14, topic: 12, detail: 11 };
const ruler = penOf(el("canvas", {}));

/** @param {string} name */
function wrapped(name) {
  /** @type {string[]} */
  const lines = [];
  for (const word of clip(name, 50).split(" ")) {
    const fits = lines.length && lines[lines.length - 1].length + word.length < LINE;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}

/** @type {(a: Box, b: Box, gap: number) => boolean} */
const overlap = (a, b, gap) =>
  a.left < b.right + gap &&
  b.left < a.right + gap &&
  a.top < b.bottom + gap &&
  b.top < a.bottom + gap;

/** @type {(box: Box, view: View) => Box} */
const padded = ({ left, top, right, bottom }, view) => ({
  left: Math.max(left - PADDING, 0),
  top: Math.max(top - PADDING, 0),
  right: Math.min(right + PADDING, view.width),
  bottom: Math.min(bottom + PADDING, view.height),
});

/** Which group has points in each small cell of the screen. */
class Ground {
  /** @param {View} view @param {ArrayLike<number>} codes @param {Uint8Array | null} lit */
  constructor(view, codes, lit) {
    const { x, y } = view.data;
    const columns = Math.ceil(view.width / CELL) + 1;
    const cells = new Int32Array(columns * (Math.ceil(view.height / CELL) + 1)).fill(FREE);
    const { scale, width, height } = view;
    const [left, top] = view.toScreen(0, 0);
    /** @type {Map<number, number[]>} The count of each group's points in sight, and their sums. */
    const seen = new Map();
    const step = 1 + (x.length >> 15);
    for (let i = 0; i < x.length; i++) {
      const [u, v] = [left + x[i] * scale, top - y[i] * scale];
      if (u < 0 || v < 0 || u > width || v > height || (lit && !lit[i])) continue;
      const at = ((v / CELL) | 0) * columns + ((u / CELL) | 0);
      cells[at] =
        lit || codes[i] < 0 || (cells[at] !== FREE && cells[at] !== codes[i]) ? MIXED : codes[i];
      if (lit || i % step === 0) {
        const [count, across, down] = seen.get(codes[i]) ?? [0, 0, 0];
        seen.set(codes[i], [count + 1, across + u, down + v]);
      }
    }
    this.columns = columns;
    this.cells = cells;
    this.seen = seen;
  }

  /** The cells of a group's own under a box, and `foreign` for each other one. @param {Box} box @param {number} group */
  cost(box, group, foreign = Infinity) {
    let covered = 0;
    for (let row = (box.top / CELL) | 0; row <= box.bottom / CELL; row++) {
      for (let column = (box.left / CELL) | 0; column <= box.right / CELL; column++) {
        const cell = this.cells[row * this.columns + column];
        if (cell !== FREE) covered += cell === group ? 1 : foreign;
        if (covered === Infinity) return covered;
      }
    }
    return covered;
  }
}

export class Names {
  /** @param {HTMLElement} layer @param {Data} data */
  constructor(layer, data) {
    this.layer = layer;
    this.data = data;
    /** @type {PlacedName[]} */
    this.placed = [];
  }

  /**
   * Themes are named from afar, and topics close up or within a choice.
   * @param {View} view @param {Book} book @param {Uint8Array | null} lit
   * @param {boolean} isTinted Whether the points have the topics' colours.
   * @param {Box[]} taken What else stands on the map.
   */
  draw(view, book, lit, isTinted, taken) {
    const isClose = lit || view.zoom >= this.data.topicZoom;
    const [groups, grouping] = isClose ? [book.topics, book.byTopic] : [book.themes, book.byTheme];
    /** @type {Label[]} */
    const labels = groups.map((group) => {
      const colour = isTinted ? mixed(grouping.colours[group.index], "#000000", 0.45) : "";
      return { ...group, group, colour };
    });
    this.placed = [];
    this.placeAll(view, labels, new Ground(view, grouping.codes, lit), taken, Boolean(lit));
    if (view.zoom >= DETAIL_ZOOM) {
      const { detailNames, detailSpots, details } = this.data;
      /** @type {Label[]} */
      const finer = detailNames.map((name, index) => ({
        kind: "detail",
        index,
        group: null,
        name,
        spot: detailSpots[index],
        colour: "",
      }));
      this.placeAll(view, finer, new Ground(view, details, lit), taken, Boolean(lit));
    }
    fill(this.layer, this.placed.flatMap(nodesOf));
  }

  /**
   * Larger themes choose first, and topics with more points in sight.
   * @param {View} view @param {Label[]} labels @param {Ground} ground @param {Box[]} taken
   * @param {boolean} isChoice Whether only some points are lit. A name then goes to those.
   */
  placeAll(view, labels, ground, taken, isChoice) {
    const count = (/** @type {Label} */ label) => ground.seen.get(label.index)?.[0] ?? 0;
    const size = (/** @type {Label} */ label) =>
      label.kind === "theme" ? Number(label.group?.figures.size) : count(label);
    // A theme may be the strongest of no unit, and is named all the same.
    const seen = labels.filter((label) => (label.kind === "theme" ? size(label) : count(label)));
    seen.sort((a, b) => size(b) - size(a));
    const least = isChoice && seen.length > 8 ? count(seen[0]) / 12 : 0; // A stray hit names nothing.
    for (const label of seen.filter((each) => count(each) >= least).slice(0, MOST_LABELS)) {
      const [n, across, down] = ground.seen.get(label.index) ?? [0, 0, 0];
      const [x, y, radius] = label.spot;
      if (x === null) continue;
      const home = view.toScreen(x, y);
      if (!n && !view.shows(home)) continue;
      /** @type {Place} */
      const centre = isChoice || !view.shows(home) ? [across / n, down / n] : home;
      const others = [...taken, ...this.placed.map(({ box }) => box)];
      const crowd = { centre, radius: radius * view.scale };
      const isTheme = label.kind === "theme";
      const placed =
        bestPlace(view, label, crowd, ground, others, Infinity) ??
        (isTheme &&
          (bestPlace(view, label, crowd, ground, others, ON_ANOTHER) ??
            bestPlace(view, label, { centre, radius: view.width / 3 }, ground, others, 0)));
      if (placed) this.placed.push(placed);
    }
  }

  /** @param {Place} place */
  at([u, v]) {
    return this.placed.find(({ box }) => overlap(box, { left: u, right: u, top: v, bottom: v }, 0))
      ?.label;
  }
}

/**
 * Tries places on and around a crowd, and takes the nearest one that hides the least.
 * @type {(view: View, label: Label, crowd: {centre: Place, radius: number}, ground: Ground, others: Box[], foreign: number) => PlacedName | null}
 */
function bestPlace(view, label, { centre: [u, v], radius }, ground, others, foreign) {
  const lines = wrapped(label.name);
  const size = SIZES[label.kind] - (view.width < 500 && label.kind === "theme" ? 3 : 0);
  ruler.font = `${label.kind === "detail" ? "italic" : "bold"} ${size}px Arial, sans-serif`;
  const width = Math.max(...lines.map((line) => ruler.measureText(line).width)) + 4;
  const height = Math.ceil(1.15 * size * lines.length) + 2;
  /** @type {PlacedName | null} */
  let best = null;
  let least = Infinity;
  for (const out of RINGS.flatMap((ring) =>
    ring ? GAPS.map((gap) => ring * radius + gap) : [0],
  )) {
    for (let turn = 0; turn < (out ? DIRECTIONS : 1) && out < least; turn++) {
      const angle = (2 * Math.PI * turn) / DIRECTIONS;
      const [across, down] = out ? [Math.sin(angle), -Math.cos(angle)] : [0, 0];
      const left = Math.round(u + across * (out + width / 2) - width / 2);
      const top = Math.round(v + down * (out + height / 2) - height / 2);
      const box = { left, top, right: left + width, bottom: top + height };
      if (!view.shows([left, top]) || !view.shows([box.right, box.bottom])) continue;
      if (others.some((other) => overlap(box, other, 3))) continue;
      let cost = out + 4 * ground.cost(box, label.index, foreign);
      // A name that stands close beside another group would be read as that group's.
      if (cost < least && ground.cost(padded(box, view), label.index) === Infinity)
        cost += BESIDE_ANOTHER;
      if (cost < least) {
        const reach = Math.min(out, 0.6 * radius);
        [best, least] = [
          { label, box, lines, size, end: [u + across * reach, v + down * reach] },
          cost,
        ];
      }
    }
  }
  return best;
}

/** A name, and a thin line to its crowd if it stands apart. @type {(placed: PlacedName) => HTMLElement[]} */
function nodesOf({ label, box, lines, size, end: [u, v] }) {
  const style = {
    left: `${box.left}px`,
    top: `${box.top}px`,
    width: `${box.right - box.left}px`,
    fontSize: `${size}px`,
    color: label.colour,
  };
  const name = el("div", { className: label.kind, dir: "auto", style }, lines.join("\n"));
  const across = Math.min(Math.max(u, box.left), box.right) - u;
  const down = Math.min(Math.max(v, box.top), box.bottom) - v;
  const length = Math.hypot(across, down);
  if (length < 6) return [name];
  const line = {
    left: `${u}px`,
    top: `${v}px`,
    width: `${length}px`,
    color: label.colour,
    transform: `rotate(${Math.atan2(down, across)}rad)`,
  };
  return [el("span", { className: "leader", style: line }), name];
}
