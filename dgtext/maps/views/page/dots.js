// The points, stamped straight into pixels. That is quick enough without a graphics card.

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
const stamps = new Map();

function shapeCanvas(shape, radius, colour) {
  const side = 2 * Math.ceil(REACH * radius - 0.5) + 1;
  const canvas = el("canvas", { width: side, height: side });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.setTransform(radius, 0, 0, radius, side / 2, side / 2);
  pen.fillStyle = colour;
  pen.fill(new Path2D(SHAPES[shape]));
  return canvas;
}

// A group's marker, for a list.
export function key(groups, group) {
  const canvas = shapeCanvas(group % SHAPES.length, 13, groups.colours[group]);
  return Object.assign(canvas, { className: "key", ariaHidden: "true" });
}

// The pixels of a marker, as pairs of an offset and an opacity out of 256.
function stamp(shape, radius, width) {
  const name = `${shape} ${radius} ${width}`;
  if (!stamps.has(name)) {
    const canvas = shapeCanvas(shape, radius, "#000");
    const side = canvas.width;
    const { data } = canvas.getContext("2d").getImageData(0, 0, side, side);
    const pairs = [];
    for (let i = 0; i < side * side; i++) {
      const offset = (Math.floor(i / side) - (side >> 1)) * width + (i % side) - (side >> 1);
      if (data[4 * i + 3] > 16) pairs.push(4 * offset, Math.round(0.85 * data[4 * i + 3]));
    }
    if (stamps.size > 500) stamps.clear();
    stamps.set(name, Int32Array.from(pairs));
  }
  return stamps.get(name);
}

export class Dots {
  constructor(canvas, data) {
    this.canvas = canvas;
    this.x = Float64Array.from(data.x);
    this.y = Float64Array.from(data.y);
  }

  // `lit` marks the chosen rows, if there are any.
  draw(view, groups, lit, litCount) {
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [view.width, view.height].map((side) => Math.ceil(side * ratio) || 1);
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.image = new ImageData(width, height);
    }
    new Uint32Array(this.image.data.buffer).fill(0xffffffff);
    const room = (n) => Math.sqrt((view.width * view.height * view.zoom) / n) / 4.2;
    const radius = (n, most) => Math.round(4 * ratio * Math.min(Math.max(room(n), 0.9), most)) / 4;
    const usual = radius(this.x.length, 5);
    const faded = groups.colours.map(() => FADED);
    if (lit) this.pass(view, ratio, usual, groups.codes, faded, lit, 0);
    const size = lit ? Math.max(usual, radius(8 * litCount, 3.5)) : usual;
    this.pass(view, ratio, size, groups.codes, groups.colours.map(channels), lit, 1);
    this.canvas.getContext("2d", { alpha: false }).putImageData(this.image, 0, 0);
  }

  pass(view, ratio, radius, codes, colours, lit, wanted) {
    const { x, y } = this;
    const { width, height } = this.image;
    const pixels = new Uint8Array(this.image.data.buffer);
    const shapes = SHAPES.map((_, shape) => stamp(shape, radius, width));
    const margin = Math.ceil(REACH * radius);
    const scale = view.scale * ratio;
    const [left, top] = view.toScreen(0, 0).map((value) => value * ratio);
    for (let row = 0; row < x.length; row++) {
      if (lit && lit[row] !== wanted) continue;
      const u = left + x[row] * scale;
      const v = top - y[row] * scale;
      if (u < margin || v < margin || u >= width - margin || v >= height - margin) continue;
      const centre = 4 * ((v | 0) * width + (u | 0));
      const pairs = shapes[codes[row] % shapes.length];
      const colour = colours[codes[row]];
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
