// Names on the map. Larger topics come first, and a name that has no room waits for a zoom.

import { byId, clip, el } from "./dom.js";

const DETAIL_ZOOM = 1.9;
const LINE = 16; // Characters.
// Where a name may stand, in its own width and height from the crowd's centre or its edge.
const ON = [
  [0, 0],
  [0, -0.6],
  [0, 0.6],
  [-0.3, 0],
  [0.3, 0],
];
const BESIDE = [
  [0, -0.5],
  [0, 0.5],
  [0.5, 0],
  [-0.5, 0],
];
const SMALL = 22; // Pixels. A name would hide a crowd of less reach.

function wrapped(name) {
  const lines = [];
  for (const part of clip(name, 60).split(/(?<=,) /)) {
    if (lines.length && lines.at(-1).length + part.length < LINE)
      lines.push(`${lines.pop()} ${part}`);
    else lines.push(part);
  }
  return lines.join("\n");
}

const overlap = (a, b, gap) =>
  a.left < b.right + gap &&
  b.left < a.right + gap &&
  a.top < b.bottom + gap &&
  b.top < a.bottom + gap;

export class Names {
  constructor(data) {
    const labels = (kind, names, spots) =>
      spots.map((spot, group) => {
        const node = el("div", { className: kind, dir: "auto" }, wrapped(names[group]));
        if (kind === "topic") node.style.setProperty("--own", data.byTopic.colours[group]);
        return { kind, group, spot, node, name: names[group] };
      });
    this.labels = [
      ...labels("topic", data.topicNames, data.topicSpots),
      ...labels("detail", data.detailNames, data.detailSpots),
    ].filter(({ spot }) => spot[0] !== null);
    this.shown = [];
    byId("names").append(...this.labels.map(({ node }) => node));
  }

  // `lit`, if given, says which labels belong to the chosen texts. The others are left out.
  draw(view, lit) {
    if (!this.labels[0]?.width) this.measure();
    const taken = [{ left: 0, top: 0, right: byId("tools").offsetWidth + 8, bottom: 42 }];
    const fine = view.zoom >= DETAIL_ZOOM;
    this.shown = [];
    for (const label of this.labels) {
      const wanted = (fine || label.kind === "topic") && (!lit || lit(label));
      label.box = wanted && this.place(label, view, taken);
      label.node.hidden = !label.box;
      if (!label.box) continue;
      label.node.style.transform = `translate(${label.box.left}px, ${label.box.top}px)`;
      taken.push(label.box);
      this.shown.push(label);
    }
  }

  measure() {
    for (const { node } of this.labels) node.hidden = false;
    for (const label of this.labels) {
      [label.width, label.height] = [label.node.offsetWidth + 1, label.node.offsetHeight + 1];
    }
  }

  place({ kind, spot, width, height }, view, taken) {
    const [u, v] = view.toScreen(...spot);
    if (u < 0 || v < 0 || u > view.width || v > view.height) return null;
    const within = (start, most) => Math.round(Math.max(0, Math.min(start, most)));
    const reach = spot[2] * view.scale + 2;
    for (const shift of reach < SMALL ? [...BESIDE, ...ON] : ON) {
      const [across, down] = shift;
      const out = BESIDE.includes(shift) ? 2 * reach : 0;
      const left = within(u + across * (width + out) - width / 2, view.width - width);
      const top = within(v + down * (height + out) - height / 2, view.height - height);
      const box = { left, top, right: left + width, bottom: top + height };
      if (!taken.some((other) => overlap(box, other, kind === "topic" ? 1 : 10))) return box;
    }
    return null;
  }

  at(u, v) {
    return this.shown.find(({ box }) => overlap(box, { left: u, right: u, top: v, bottom: v }, 0));
  }
}
