// The table of themes. Each opens into the topics in which it is the commonest. For all texts its
// figures are the report's, and under a filter they are counted here.

/** @import { Child } from "./dom.js" */
/** @import { Column, Group, Scene } from "./types.js" */
import { NO_TOPIC } from "./book.js";
import { chooseGroup, chooseSubject, chosenGroup, maskWithout, SUBJECT } from "./choice.js";
import { button, el, note, number, percent } from "./dom.js";
import { marker } from "./dots.js";
import { answers, tally, tallyPassages, total } from "./figures.js";

/**
 * @typedef {object} Measure A column of the table.
 * @property {string} key
 * @property {string} title
 * @property {(group: Group) => number} value By which it sorts.
 * @property {(group: Group) => string} show
 * @property {string} [meaning]
 * @property {string} [opinion] A column of counts has one, or "" for any. Its cells can be pressed.
 */

/** @typedef {(group: Group) => number} Counter */

/** @type {(scene: Scene, mask: Uint8Array | null, values?: ArrayLike<number>) => Counter} */
function counter({ data, book }, mask, values) {
  const counts = {
    topic: tally(data, book.byTopic, mask, values),
    theme: book.themes.map(({ passages }) => tallyPassages(data, passages, mask, values)),
  };
  return ({ kind, index }) => counts[kind][index];
}

/** One of the report's own figures. @type {(key: string, title: string, meaning?: string) => Measure} */
function reported(key, title, meaning) {
  const show = (/** @type {Group} */ { figures }) => {
    const figure = figures[key] ?? "";
    return typeof figure === "number" ? number(figure) : figure;
  };
  const value = (/** @type {Group} */ group) =>
    Number.parseFloat(show(group).replace("−", "-").replace(/[,<]/g, ""));
  return { key, title, meaning, value, show };
}

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @type {(scene: Scene) => Measure[]} */
function measuresOfAll({ book: { report, themes } }) {
  const isChecked = themes.some(({ figures }) => "recall" in figures);
  return [
    { ...reported("size", "Texts"), opinion: "" },
    reported(
      "share",
      "Share",
      isChecked
        ? "A share is corrected where the check has enough texts. Counts are the model's."
        : "",
    ),
    reported("interval", "95% interval"),
    ...Object.entries(report.counted).map(([title, opinion]) => ({
      ...reported(opinion, capitalised(title)),
      opinion,
    })),
    ...(report.change
      ? [reported("change", "Change", `Change is ${report.change}, in points.`)]
      : []),
    ...(isChecked ? [reported("precision", "Precision"), reported("recall", "Recall")] : []),
  ];
}

/** @type {(scene: Scene, mask: Uint8Array) => Measure[]} */
function measuresOfSome(scene, mask) {
  const { data, book } = scene;
  const [size, whole] = [counter(scene, mask), counter(scene, null)];
  const [chosen, all] = [answers(data, mask), answers(data, null)];
  /** @type {(key: string, title: string, value: Counter, opinion: string) => Measure} */
  const counted = (key, title, value, opinion) => {
    const show = (/** @type {Group} */ group) => (value(group) >= 0 ? number(value(group)) : "");
    return { key, title, value, show, opinion };
  };
  const ofOpinions = Object.entries(book.report.counted).map(([title, opinion]) => {
    const counts = book.themes.slice(0, -1).map(({ passages }) => {
      const own = passages.filter((i) => book.opinionNames[book.opinions[i]] === opinion);
      return tallyPassages(data, own, mask);
    });
    /** @type {Counter} */
    const value = ({ kind, index }) => (kind === "theme" ? counts[index] : Number.NaN);
    return counted(opinion, capitalised(title), value, opinion);
  });
  /** @type {Measure} */
  const left = {
    key: "excess",
    title: "Of\u00a0its\u00a0own",
    meaning: `“Of its own” is the part of a theme's texts that the filters leave; of all texts it is ${percent(chosen, all)}. It sorts by the number of texts above that.`,
    value: (group) => size(group) - (whole(group) * chosen) / all,
    show: (group) => percent(size(group), whole(group)),
  };
  return [counted("size", "Texts", size, ""), left, ...ofOpinions];
}

/** @type {(scene: Scene) => [Column | undefined, Column[]]} The averaged column, and all that could be. */
function averaged({ data, state }) {
  const columns = data.columns.filter(({ kind }) => kind === "numbers");
  const named = (/** @type {string | null} */ name) => columns.find((each) => each.name === name);
  return [named(state.mean) ?? named(data.label) ?? columns[0], columns];
}

/** @type {(scene: Scene, column: Column, mask: Uint8Array | null) => Measure} */
function meanMeasure(scene, { name, meanName, values, isShare }, mask) {
  const { data, book } = scene;
  const scale = isShare ? 100 : 1;
  const isFilled = values.map((value, i) => (value === null ? 0 : data.hasAnswer[i]));
  const scaled = values.map((value, i) => scale * (value ?? 0) * isFilled[i]);
  const [count, sum] = [counter(scene, mask, isFilled), counter(scene, mask, scaled)];
  const digits = (name === data.label ? book.report.digits : null) ?? (isShare ? 1 : 2);
  const spelling = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  /** @type {Counter} */
  const mean = (group) => sum(group) / count(group);
  return {
    key: "mean",
    title: `${isShare ? "% yes to" : "Mean"} ${meanName ?? name}`,
    value: mean,
    show: (group) =>
      count(group) ? mean(group).toLocaleString("en", spelling).replace("-", "−") : "",
  };
}

/** On paper, every topic is listed and every filter holds. @type {(scene: Scene, paperTitle?: string) => Child[]} */
export function themeTable(scene, paperTitle) {
  const { state, book, choice } = scene;
  const mask = paperTitle ? choice.mask : maskWithout(choice.masks, SUBJECT);
  const [column, columns] = averaged(scene);
  const measures = mask ? measuresOfSome(scene, mask) : measuresOfAll(scene);
  if (column) measures.push(meanMeasure(scene, column, mask));
  const sorting =
    measures.find(({ key }) => key === state.sort.replace("-", "")) ?? measures[mask ? 1 : 0];
  // The lowest mean comes first, and the highest of anything else.
  const isAscending = (sorting.key === "mean") !== state.sort.startsWith("-");
  const sorted = (/** @type {Group[]} */ groups) => {
    const rank = (/** @type {Group} */ group) => {
      const value = sorting.value(group);
      return Number.isFinite(value) ? (isAscending ? value : -value) : Number.MAX_VALUE;
    };
    const shown = groups.filter((group) => !mask || measures[0].value(group));
    return shown.sort((a, b) => Number(a.isAside) - Number(b.isAside) || rank(a) - rank(b));
  };
  const isFlat = state.tab === "topics" && !paperTitle;
  const rows = isFlat
    ? sorted(book.topics).map((topic) => tableRow(scene, topic, measures, false))
    : sorted(book.themes).flatMap((theme) =>
        themeRows(scene, theme, sorted(theme.topics), measures, Boolean(paperTitle)),
      );
  const headings = measures.map((measure) =>
    paperTitle
      ? el("th", {}, measure.title)
      : sortingHeading(scene, measure, measure === sorting, isAscending),
  );
  const head = el(
    "thead",
    {},
    paperTitle && el("tr", {}, el("th", { colSpan: measures.length + 1 }, el("b", {}, paperTitle))),
    el("tr", {}, el("th", { scope: "col" }, isFlat ? "Topic" : "Theme"), ...headings),
  );
  const table = el("table", { className: isFlat ? "flat" : "" }, head, el("tbody", {}, ...rows));
  const meanings = measures.map(({ meaning }) => meaning ?? "").join(" ");
  return [
    note(
      mask && "Only the texts that the filters leave are counted. ",
      "A text counts in each theme that it speaks of. ",
      meanings,
    ),
    !paperTitle && columns.length > 1 && meanMenu(scene, columns, column),
    el("div", { className: "wide", tabIndex: 0 }, table),
  ];
}

/** @type {(scene: Scene, columns: Column[], chosen?: Column) => HTMLElement} */
function meanMenu({ go }, columns, chosen) {
  const options = columns.map(({ name }) => new Option(name, name, false, name === chosen?.name));
  const menu = el("select", { id: "mean", "data-key": "mean" }, ...options);
  menu.onchange = () => go({ mean: menu.value });
  return el("label", {}, "Mean of ", menu);
}

/** @type {(scene: Scene, measure: Measure, isSorting: boolean, isAscending: boolean) => HTMLElement} */
function sortingHeading({ state, go }, { key, title }, isSorting, isAscending) {
  const sort = isSorting && !state.sort.startsWith("-") ? `-${key}` : key;
  const cell = el(
    "th",
    { scope: "col" },
    button(`sort ${key}`, () => go({ sort }), "", title),
  );
  if (isSorting) cell.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  return cell;
}

/** @type {(scene: Scene, theme: Group, topics: Group[], measures: Measure[], isOnPaper: boolean) => HTMLElement[]} */
function themeRows(scene, theme, topics, measures, isOnPaper) {
  const [{ state, book, go }, id] = [scene, theme.id];
  if (theme === book.themes.at(-1) && !topics.length && !theme.figures.size) return [];
  if (topics.length < 2 && topics.every(({ name }) => name === theme.name))
    return [tableRow(scene, theme, measures, false)];
  const isOpen = isOnPaper || state.unfolded.includes(id);
  const unfolded = isOpen
    ? state.unfolded.filter((other) => other !== id)
    : [...state.unfolded, id];
  const toggle = button(`fold ${id}`, () => go({ unfolded }), "fold", isOpen ? "▾" : "▸");
  toggle.setAttribute("aria-expanded", String(isOpen));
  toggle.setAttribute("aria-label", `Topics of ${theme.name}`);
  return [
    tableRow(scene, theme, measures, toggle),
    ...(isOpen ? topics.map((topic) => tableRow(scene, topic, measures, false)) : []),
  ];
}

/** @type {(scene: Scene, group: Group, measures: Measure[], toggle: Child) => HTMLElement} */
function tableRow(scene, group, measures, toggle) {
  const { book, state } = scene;
  const key = `${group.kind} ${group.id}`;
  const swatch = marker(group.kind === "theme" ? book.byTheme : book.byTopic, group.index);
  const name = button(
    key,
    () => chooseGroup(scene, group),
    "name",
    swatch,
    el("span", { dir: "auto" }, group.name, String(group.figures.mark ?? "")),
  );
  name.setAttribute("aria-current", String(chosenGroup(book, state) === group));
  const cells = measures.map(({ show, opinion }) => {
    if (opinion === undefined || !show(group)) return el("td", {}, show(group));
    const count = button(
      `${key} ${opinion} count`,
      () => chooseGroup(scene, group, opinion),
      "link",
      show(group),
    );
    count.tabIndex = opinion ? 0 : -1; // The name does the same.
    return el("td", {}, count);
  });
  const heading = el("th", { scope: "row" }, el("div", {}, toggle, name));
  return el("tr", { className: group.kind }, heading, ...cells);
}

/** The texts that are in no topic, if there are any. @param {Scene} scene */
export function unplacedLink(scene) {
  const count = total(
    scene.data,
    Uint8Array.from(scene.data.topicOf, (topic) => Number(topic < 0)),
  );
  const choose = () => chooseSubject(scene, { topic: NO_TOPIC });
  return count > 0 && button("unplaced", choose, "more", `No topic: ${number(count)}`);
}
