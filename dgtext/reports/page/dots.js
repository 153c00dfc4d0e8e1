// The points, stamped straight into pixels. That is quick enough without a graphics card.

/** @import { Data, Grouping } from "./types.js" */
/** @import { View } from "./view.js" */
import { channels } from "./data.js";
import { el } from "./dom.js";

// Outlines of about one area. Five shapes and twelve colours make sixty pairs.
const SHAPES = [
  "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0",
  "M-.85-.85h1.7v1.7h-1.7z",
  "M0-1.25L1.25 1H-1.25z",
  "M0-1.25L1.25 0L0 1.25L-1.25 0z",
  "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
];
const REACH = 1.25;
const FADED = [222, 226, 232];
/** @type {Map<string, Int32Array>} */
const stamps = new Map();

/** @param {HTMLCanvasElement} canvas */
export const penOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));

/** @type {(shape: number, radius: number, colour: string) => HTMLCanvasElement} */
function shapeCanvas(shape, radius, colour) {
  const side = 2 * Math.ceil(REACH * radius - 0.5) + 1;
  const canvas = el("canvas", { width: side, height: side, className: "key", "aria-hidden": true });
  const pen = penOf(canvas);
  pen.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  pen.fillStyle = colour;
  pen.fill(new Path2D(SHAPES[shape]));
  return canvas;
}

/** A group's marker, for a list. A theme has no shape of its own. @type {(groups: Grouping, group: number) => HTMLElement} */
export const marker = (groups, group) =>
  shapeCanvas(groups.name === "theme" ? 0 : group % SHAPES.length, 13, groups.colours[group]);

/**
 * The pixels of a marker, as pairs of an offset and an opacity out of 256.
 * @type {(shape: number, radius: number, width: number) => Int32Array}
 */
function stamp(shape, radius, width) {
  const name = `${shape} ${radius} ${width}`;
  const known = stamps.get(name);
  if (known) return known;
  const canvas = shapeCanvas(shape, radius, "#000");
  const side = canvas.width;
  const { data } = penOf(canvas).getImageData(0, 0, side, side);
  const pairs = [];
  for (let i = 0; i < side * side; i++) {
    const offset = (Math.floor(i / side) - (side >> 1)) * width + (i % side) - (side >> 1);
    if (data[4 * i + 3] > 16) pairs.push(4 * offset, Math.round(0.85 * data[4 * i + 3]));
  }
  if (stamps.size > 500) stamps.clear();
  const made = Int32Array.from(pairs);
  stamps.set(name, made);
  return made;
}

export class Dots {
  /** @param {HTMLCanvasElement} canvas @param {Data} data */
  constructor(canvas, data) {
    this.canvas = canvas;
    this.x = Float64Array.from(data.x);
    this.y = Float64Array.from(data.y);
    this.image = new ImageData(1, 1);
    this.ratio = 1;
  }

  /**
   * @param {View} view
   * @param {Grouping} groups
   * @param {Uint8Array | null} lit The chosen units. The others are faded.
   * @param {number} litCount
   */
  draw(view, groups, lit, litCount) {
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * ratio) || 1);
    if (this.image.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, { width, height });
      Object.assign(this, { image: new ImageData(width, height), ratio });
    }
    new Uint32Array(this.image.data.buffer).fill(0xffffffff);
    /** @type {(count: number, most: number) => number} */
    const radius = (count, most) => {
      const room = Math.sqrt((view.width * view.height * view.zoom) / count) / 5;
      return Math.round(4 * ratio * Math.min(Math.max(room, 0.9), most)) / 4;
    };
    const usual = radius(this.x.length, 5);
    if (lit)
      this.stampAll(
        view,
        usual,
        groups.codes,
        groups.colours.map(() => FADED),
        lit,
        0,
      );
    const size = lit ? Math.max(usual, radius(8 * litCount, 3.5)) : usual;
    this.stampAll(view, size, groups.codes, groups.colours.map(channels), lit, 1);
    this.canvas.getContext("2d", { alpha: false })?.putImageData(this.image, 0, 0);
  }

  /**
   * Draws the units whose entry in `lit` is `wanted`.
   * @param {View} view
   * @param {number} radius
   * @param {Int32Array} codes
   * @param {number[][]} colours
   * @param {Uint8Array | null} lit
   * @param {number} wanted
   */
  stampAll(view, radius, codes, colours, lit, wanted) {
    const { x, y, ratio } = this;
    const { width, height } = this.image;
    const pixels = new Uint8Array(this.image.data.buffer);
    const shapes = SHAPES.map((_, shape) => stamp(shape, radius, width));
    const margin = Math.ceil(REACH * radius);
    const scale = view.scale * ratio;
    const [left, top] = view.toScreen(0, 0).map((value) => value * ratio);
    for (let unit = 0; unit < x.length; unit++) {
      if (lit && lit[unit] !== wanted) continue;
      const u = left + x[unit] * scale;
      const v = top - y[unit] * scale;
      if (u < margin || v < margin || u >= width - margin || v >= height - margin) continue;
      const centre = 4 * ((v | 0) * width + (u | 0));
      const pairs = shapes[codes[unit] % shapes.length];
      const colour = colours[codes[unit]];
      for (let i = 0; i < pairs.length; i += 2) {
        const at = centre + pairs[i];
        const opacity = pairs[i + 1];
        pixels[at] += ((colour[0] - pixels[at]) * opacity) >> 8;
        pixels[at + 1] += ((colour[1] - pixels[at + 1]) * opacity) >> 8;
        pixels[at + 2] += ((colour[2] - pixels[at + 2]) * opacity) >> 8;
      }
    }
  }
}
