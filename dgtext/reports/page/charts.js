// The report's charts. Python has said what each shows, and pressing a part shows its texts.

/** @import { Child } from "./dom.js" */
/** @import { Axis, Bar, BarChart, CostChart, Filters, HeatCell, HeatHeading, HeatTable, Series, Timeline } from "./types.js" */
import { button, clip, counted, el, note, soft } from "./dom.js";
import { withArrows } from "./presses.js";

/** @typedef {(filters: Filters) => void} Choose */

const MOST_PERIODS = 4; // That are named under a chart.

/** @type {(title: string, className: string, ...children: Child[]) => HTMLElement} */
const figure = (title, className, ...children) =>
  el("figure", { className }, el("figcaption", {}, title), ...children);

/** @type {(colour: string) => HTMLElement} */
const swatch = (colour) => el("span", { className: "swatch", style: { background: colour } });

/** @type {(axis: Axis, value: number) => number} How far along an axis, in percent. */
const along = ({ ticks }, value) =>
  (100 * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);

/** Without `choose`, the bars cannot be pressed. @type {(chart: BarChart, choose?: Choose) => Child} */
export function barChart({ title, series, colours, names, rows, diverges, note: leftOut }, choose) {
  if (!rows.length) return null;
  const most = Math.max(...rows.flat().map(({ value }) => value)) || 1;
  /** @type {(bar: Bar, row: number, i: number) => HTMLElement} */
  const bar = ({ value, label, choice }, row, i) => {
    const style = { background: colours[i], width: `calc((100% - 3.2em) * ${value / most})` };
    const parts = [el("span", { className: "length", style }), label];
    if (!choice || !choose) return el("span", { className: "share" }, ...parts);
    const node = button(`${title} ${row} ${i}`, () => choose(choice), "share", ...parts);
    node.setAttribute("aria-label", `${names[row]}, ${series[i]}: ${label}`);
    return node;
  };
  const lines = rows.flatMap((bars, row) => [
    el("span", { className: "of", dir: "auto", title: names[row] }, clip(names[row], 110)),
    el("div", { className: "sides" }, ...bars.map((each, i) => bar(each, row, i))),
  ]);
  const keys = series.map((name, i) => el("span", {}, swatch(colours[i]), name));
  return figure(
    title,
    diverges ? "bars diverging" : "bars",
    series.length > 1 && el("div", { className: "keys" }, ...keys),
    withArrows(el("div", { className: "rows" }, ...lines), series.length),
    leftOut && note(leftOut),
  );
}

/** Each share has its 95% interval below it. @type {(table: HeatTable, choose?: Choose) => Child[]} */
export function heatTable({ title, columns, names, rows, note: meaning }, choose) {
  /** @type {(heading: HeatHeading, scope: string) => HTMLElement} */
  const heading = ([label, size], scope) =>
    el(
      "th",
      { scope, dir: "auto", title: label },
      clip(label, 40),
      size !== null && soft(counted(size, "text")),
    );
  /** @type {(cell: HeatCell, key: string) => HTMLElement} */
  const cell = ({ label, interval, colour, isMarked, choice }, key) => {
    const parts = [isMarked ? el("b", {}, label) : label, el("small", {}, interval)];
    const inner = choose && choice ? [button(key, () => choose(choice), "", ...parts)] : parts;
    return el("td", { style: { background: colour } }, ...inner);
  };
  const head = el("tr", {}, el("td", {}), ...columns.map((column) => heading(column, "col")));
  const body = rows.map((cells, i) =>
    el(
      "tr",
      {},
      heading(names[i], "row"),
      ...cells.map((own, j) => cell(own, `${title} ${i} ${j}`)),
    ),
  );
  const table = el("table", { className: "heat" }, el("thead", {}, head), el("tbody", {}, ...body));
  return [
    el(
      "div",
      { className: "wide", tabIndex: 0, role: "group", "aria-label": title },
      withArrows(table, columns.length),
    ),
    note("Under each share stands its 95% interval. ", meaning),
  ];
}

/** @type {(y: Axis, ...children: Child[]) => HTMLElement} */
function plot(y, ...children) {
  const lines = y.ticks.map((tick, i) => {
    const style = { bottom: `${along(y, tick)}%` };
    return el(
      "span",
      { className: tick ? "level" : "level zero", style },
      el("span", {}, y.labels[i]),
    );
  });
  return el("div", { className: "plot" }, ...lines, ...children);
}

/** @type {(label: string, left: number) => HTMLElement} */
const tickBelow = (label, left) =>
  el("span", { className: "tick", style: { left: `${left}%` } }, label);

/** @type {(chart: CostChart, choose?: Choose) => HTMLElement} */
export function costChart({ title, x, y, dots, note: meaning }, choose) {
  const nodes = dots.map((dot, i) => {
    const label = dot.side && el("span", { className: dot.side, dir: "auto" }, dot.label);
    const { choice } = dot;
    const node =
      choose && choice
        ? button(`dot ${i}`, () => choose(choice), "dot", label)
        : el("span", { className: "dot", role: "img" }, label);
    const place = { left: `${along(x, dot.x)}%`, bottom: `${along(y, dot.y)}%` };
    Object.assign(node.style, place, { background: dot.colour });
    node.title = dot.description;
    node.setAttribute("aria-label", dot.description);
    return node;
  });
  const ticks = x.ticks.map((tick, i) => tickBelow(x.labels[i], along(x, tick)));
  return figure(
    title,
    "costs",
    note(y.title),
    withArrows(plot(y, ...ticks, ...nodes), 1),
    el("p", { className: "soft across" }, x.title),
    note(meaning),
  );
}

/** @type {(timeline: Timeline, choose?: Choose) => HTMLElement} */
export function timeChart({ title, periods, series, y }, choose) {
  const left = (/** @type {number} */ period) => (100 * (period + 0.5)) / periods.length;
  const step = Math.ceil(periods.length / MOST_PERIODS);
  const ticks = periods.map(
    (name, i) =>
      (periods.length - 1 - i) % step === 0 && tickBelow(name.replace("week of ", ""), left(i)),
  );
  const points = series.flatMap(({ name, colour, values, labels, choices }) =>
    values.map((value, i) => {
      if (value === null) return null;
      const [words, choice] = [`${name}, ${periods[i]}: ${labels[i]}`, choices[i]];
      const node =
        choose && choice
          ? button(`${name} ${periods[i]}`, () => choose(choice), "dot small")
          : el("span", { className: "dot small", role: "img" });
      const place = { left: `${left(i)}%`, bottom: `${along(y, value)}%` };
      Object.assign(node.style, place, { background: colour });
      node.title = words;
      node.setAttribute("aria-label", words);
      return node;
    }),
  );
  const keys = series.map(({ name, colour, choice }, i) =>
    choose && choice
      ? button(`series ${i}`, () => choose(choice), "entry", swatch(colour), clip(name, 110))
      : el("span", {}, swatch(colour), clip(name, 110)),
  );
  const lines = linesOf(series, (value, i) => `${left(i)} ${100 - along(y, value)}`);
  return figure(
    title,
    "time",
    el("div", { className: "keys" }, ...keys),
    withArrows(plot(y, lines, ...ticks, ...points), periods.length),
  );
}

/** A period with too few texts leaves a gap. @type {(series: Series[], placeOf: (value: number, period: number) => string) => Element} */
function linesOf(series, placeOf) {
  /** @type {(tag: string, attributes: Record<string, string>) => Element} */
  const drawn = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const pair of Object.entries(attributes)) node.setAttribute(...pair);
    return node;
  };
  const picture = drawn("svg", {
    viewBox: "0 0 100 100",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  for (const { values, colour } of series) {
    const steps = values.map((value, i) =>
      value === null ? "" : `${typeof values[i - 1] === "number" ? "L" : "M"}${placeOf(value, i)}`,
    );
    picture.append(drawn("path", { d: steps.join(""), stroke: colour }));
  }
  return picture;
}
