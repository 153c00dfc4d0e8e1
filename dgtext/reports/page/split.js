// How the chosen texts split over a column of the user's. Each bar adds its value to the choice.

/** @import { Column, Scene } from "./types.js" */
import { chooseValue, maskWithout } from "./choice.js";
import { groupedColumns, groupingOf } from "./data.js";
import { button, clip, counted, el, note, number, paged, percent, soft } from "./dom.js";
import { answers, tally, total } from "./figures.js";

const MOST_ROWS = 12; // More periods than these stand side by side.

/** @param {Scene} scene */
export function splitView(scene) {
  const { data, state, go } = scene;
  const columns = groupedColumns(data);
  const named = (/** @type {string | null} */ name) =>
    columns.find((column) => column.name === name);
  const column = named(state.split) ?? named(state.colour) ?? data.dates ?? columns[0];
  if (!column) return null;
  const options = columns.map(({ name }) => new Option(name, name, false, name === column.name));
  const menu = el("select", { "aria-label": "Split by", "data-key": "split" }, ...options);
  menu.onchange = () => go({ split: menu.value });
  const open = !scene.choice.mask; // The chart would push the chosen texts out of sight.
  const heading = el(
    "summary",
    {},
    `By ${column.name}${columns.length > 1 ? ", or another column" : ""}`,
  );
  const parts = [heading, columns.length > 1 && menu, chart(scene, column)];
  return el("details", { id: "split", open, "data-key": `chart ${open}` }, ...parts);
}

/** A column's own filter is left out, so that a second value can be chosen. @type {(scene: Scene, column: Column) => HTMLElement} */
function chart(scene, column) {
  const { data, state, choice } = scene;
  const position = data.columns.indexOf(column);
  const groups = groupingOf(data, column);
  const mask = maskWithout(choice.masks, `column ${position}`);
  // Texts that give no answer are counted only where nothing else is chosen.
  const isCounted = answers(data, mask) ? data.hasAnswer : undefined;
  const [counts, wholes] = [mask, null].map((each) => tally(data, groups, each, isCounted));
  const size = total(data, mask, isCounted);
  const whole = total(data, null, isCounted);
  // Over time, what matters is the choice's share of each period, and not how busy the period was.
  const isOverTime = column.kind === "dates" && mask !== null;
  const heights = counts.map((count, group) => (isOverTime ? count / (wholes[group] || 1) : count));
  const order = [...counts.keys()];
  const ordered = order.slice(0, column.inOrder);
  const most = Math.max(
    ...(column.kind === "dates" ? ordered : order).map((group) => heights[group]),
  );

  const figure = (/** @type {number} */ group) => {
    if (isOverTime)
      return `${number(counts[group])} of ${number(wholes[group])} · ${percent(counts[group], wholes[group])}`;
    const overall = mask ? ` (all: ${percent(wholes[group], whole)})` : "";
    return `${number(counts[group])} · ${percent(counts[group], size)}${overall}`;
  };
  /** @type {(group: number, className: string, side: string, label?: HTMLElement) => HTMLElement} */
  const barButton = (group, className, side, label) => {
    const background = state.colour === column.name ? groups.colours[group] : "#66758a";
    const style = { background, [side]: `${Math.min((100 * heights[group]) / (most || 1), 100)}%` };
    const node = button(
      `bar ${group}`,
      () => chooseValue(scene, position, group),
      className,
      label,
      el("span", { className: "fill", style }),
    );
    node.setAttribute(
      "aria-pressed",
      String(state.values.some((pair) => pair[0] === position && pair[1] === group)),
    );
    return node;
  };
  const bar = (/** @type {number} */ group) => {
    const name = el("span", { dir: "auto" }, clip(groups.names[group], 80));
    return barButton(
      group,
      "bar",
      "width",
      el("span", { className: "line" }, name, soft(figure(group))),
    );
  };
  const period = (/** @type {number} */ group) => {
    const node = barButton(group, "period", "height");
    node.title = `${groups.names[group]}: ${figure(group)}`;
    node.setAttribute("aria-label", node.title);
    return node;
  };

  if (column.kind === "values") {
    return paged(
      `values ${column.name}`,
      order.filter((group) => counts[group]).sort((a, b) => counts[b] - counts[a]),
      bar,
      8,
    );
  }
  // Stray dates and empty cells stand apart, after the groups that have an order.
  const others = order.slice(column.inOrder).filter((group) => counts[group]);
  const meaning = isOverTime && note("The share of each period's texts that are chosen.");
  if (ordered.length <= MOST_ROWS)
    return el("div", {}, meaning, paged("", [...ordered, ...others], bar, order.length));
  const peaks = ordered
    .filter((group) => heights[group] === most)
    .map((group) => groups.names[group]);
  const where = peaks.length > 3 ? `${peaks.length} periods` : peaks.join(" and ");
  return el(
    "div",
    {},
    meaning,
    el("div", { className: "periods" }, ...ordered.map(period)),
    el("div", { className: "line" }, soft(groups.names[0]), soft(groups.names[ordered.length - 1])),
    most > 0 &&
      note(`Highest in ${where}: ${isOverTime ? percent(most, 1) : counted(most, "text")}.`),
    ...others.map(bar),
  );
}
