// Names on the map. Larger topics come first, and a name that has no room waits for a zoom.

import { byId, clip, el } from "./dom.js";

const DETAIL_ZOOM = 3.5;
const LINE = 18; // Characters.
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
  for (const word of clip(name, 60).split(" ")) {
    if (lines.length && lines.at(-1).length + word.length < LINE)
      lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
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
    const labels = (kind, names, spots, colours) =>
      spots.map((spot, group) => {
        const node = el("div", { className: kind, dir: "auto" }, wrapped(names[group]));
        if (colours) node.style.setProperty("--own", colours[group]);
        return { kind, group, spot, node, name: names[group] };
      });
    this.labels = [
      ...labels("theme", data.themeNames, data.themeSpots, data.themeColours),
      ...labels("topic", data.topicNames, data.topicSpots, data.topicColours),
      ...labels("detail", data.detailNames, data.detailSpots),
    ].filter(({ spot }) => spot[0] !== null);
    this.shown = [];
    this.topicZoom = data.topicZoom;
    byId("names").append(...this.labels.map(({ node }) => node));
  }

  // `lit`, if given, says which labels belong to the chosen texts. The others are left out.
  draw(view, lit) {
    if (!this.labels[0]?.width) this.measure();
    const taken = [{ left: 0, top: 0, right: byId("tools").offsetWidth + 8, bottom: 42 }];
    const close = lit || view.zoom >= this.topicZoom;
    const kinds = { theme: !close, topic: close, detail: view.zoom >= DETAIL_ZOOM };
    this.shown = [];
    for (const label of this.labels) {
      const wanted = kinds[label.kind] && (!lit || lit(label));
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
      if (!taken.some((other) => overlap(box, other, kind === "detail" ? 10 : 1))) return box;
    }
    return null;
  }

  at(u, v) {
    return this.shown.find(({ box }) => overlap(box, { left: u, right: u, top: v, bottom: v }, 0));
  }
}
