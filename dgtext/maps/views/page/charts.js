// How some texts split over topics, or over a kept column. Each bar chooses its texts.

import { sizes } from "./data.js";
import { button, clip, counted, el, number, paged, percent, soft } from "./dom.js";
import { key } from "./dots.js";

const MOST_ROWS = 12; // More periods than these stand side by side.

// With `keyed`, the map has this grouping's colours, and the chart is its legend.
export function chart(groups, rows, keyed, choose) {
  const counts = sizes(groups, rows);
  const most = Math.max(...counts);
  const fill = (group, side) => {
    const background = keyed ? groups.colours[group] : "#66758a";
    const style = { background, [side]: `${(100 * counts[group]) / most}%` };
    return el("span", { className: "fill", style });
  };
  const bar = (group) => {
    const name = el("span", { dir: "auto" }, clip(groups.names[group], 80));
    const size = soft(`${number(counts[group])} · ${percent(counts[group], rows.length)}`);
    const line = el("span", { className: "line" }, keyed && key(groups, group), name, size);
    return button(() => choose(group), "bar", line, fill(group, "width"));
  };
  const period = (group) => {
    const title = `${groups.names[group]}: ${counted(counts[group], "text")}`;
    const own = button(() => choose(group), "period", fill(group, "height"));
    return Object.assign(own, { title, ariaLabel: title });
  };

  const order = counts.map((_, group) => group);
  if (groups.kind === "values") {
    const filled = order.filter((group) => counts[group]);
    return paged(
      filled.sort((a, b) => counts[b] - counts[a]),
      bar,
      8,
    );
  }
  // Stray dates and empty cells stand apart, after the groups that have an order.
  const ordered = order.slice(0, groups.inOrder);
  const apart = order.slice(groups.inOrder).filter((group) => counts[group]);
  if (ordered.length <= MOST_ROWS) return paged([...ordered, ...apart], bar, counts.length);
  const top = counts.indexOf(Math.max(...counts.slice(0, ordered.length)));
  return el(
    "div",
    {},
    el("div", { className: "periods" }, ...ordered.map(period)),
    el("div", { className: "line" }, soft(groups.names[0]), soft(groups.names[ordered.at(-1)])),
    soft(`Most in ${groups.names[top]}: ${counted(counts[top], "text")}`),
    ...apart.map(bar),
  );
}
