// A chip for each filter, and the map's legend.

/** @import { Scene, State } from "./types.js" */
import { NO_TOPIC, themeOrParent, withId } from "./book.js";
import { chooseGroup, chooseValue, subsetOf } from "./choice.js";
import { groupingOf } from "./data.js";
import { button, clip, el, paged, soft } from "./dom.js";
import { marker } from "./dots.js";
import { tally } from "./figures.js";
import { NO_FILTERS } from "./state.js";

const MOST_IN_LEGEND = 20;

/** Each filter's name, and the change that removes it. @type {(scene: Scene) => {label: string, without: Partial<State>}[]} */
export function filterChips({ data, book, state, choice }) {
  const otherSubset = state.subset === "unusual" ? "Most unusual" : "Near-duplicates";
  const labels = {
    theme: themeOrParent(book, state.theme)?.name,
    opinion: book.opinionNames.includes(state.opinion) && state.opinion,
    topic: state.topic === NO_TOPIC ? "No topic" : withId(book.topics, state.topic)?.name,
    detail: state.detail && data.detailNames[Number(state.detail)],
    subset: subsetOf(book, state.subset)?.label ?? (choice.masks.has("subset") && otherSubset),
  };
  /** @type {{label: string, without: Partial<State>}[]} */
  const chips = Object.entries(labels).flatMap(([name, label]) =>
    label ? [{ label, without: { [name]: "" } }] : [],
  );
  for (const pair of state.values) {
    const { name, names } = groupingOf(data, data.columns[pair[0]]);
    chips.push({
      label: `${name}: ${names[pair[1]]}`,
      without: { values: state.values.filter((other) => String(other) !== String(pair)) },
    });
  }
  if (choice.terms.length)
    chips.push({ label: `search: ${state.query.trim()}`, without: { query: "" } });
  if (state.loop.length) chips.push({ label: "Lasso", without: { loop: [] } });
  return chips.map((chip) => ({ ...chip, label: clip(chip.label, 60) }));
}

/** @param {Scene} scene */
export function chipStrip(scene) {
  const chips = filterChips(scene).map(({ label, without }) => {
    const chip = button(
      `chip ${label}`,
      () => scene.go(without),
      "chip",
      el("span", { dir: "auto" }, label),
      " ×",
    );
    chip.setAttribute("aria-label", `Remove the filter ${label}`);
    return chip;
  });
  if (!chips.length) return [soft("Press any number, bar or name to read its texts here.")];
  const clear = () => scene.go({ ...NO_FILTERS, opened: [], showsPanel: false });
  return [...chips, button("clear", clear, "", "Clear")];
}

/** @param {Scene} scene */
export function legend(scene) {
  const { data, state, book } = scene;
  const position = data.columns.findIndex(
    ({ name, kind }) => name === state.colour && kind !== "ids",
  );
  const column = data.columns[position];
  const groups = column ? groupingOf(data, column) : book.byTheme;
  const filled = [...tally(data, groups, null).entries()]
    .filter(([, size]) => size)
    .map(([group]) => group);
  const choose = (/** @type {number} */ group) => {
    if (column) chooseValue(scene, position, group);
    else chooseGroup(scene, book.themes[group]);
  };
  const entry = (/** @type {number} */ group) =>
    button(
      `legend ${group}`,
      () => choose(group),
      "entry",
      marker(groups, group),
      clip(groups.names[group], 30),
    );
  return [
    el("b", {}, `${groups.name}:`),
    paged(`legend ${groups.name}`, filled, entry, MOST_IN_LEGEND),
  ];
}
