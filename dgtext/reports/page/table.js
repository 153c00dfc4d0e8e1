// The table of the themes, under their parents, and that of the topics. For all texts the figures
// are the report's, and under a filter they are counted here.

/** @import { Child } from "./dom.js" */
/** @import { Column, Group, Scene } from "./types.js" */
import { NO_TOPIC, passagesWith } from "./book.js";
import {
  chooseGroup,
  chooseSubject,
  chosenGroup,
  maskWithout,
  SUBJECT,
  tableSubset,
} from "./choice.js";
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
 * @property {boolean} [isMinor] A narrow screen leaves it out.
 * @property {string} [opinion] A column of counts has one, or "" for any. Its cells can be pressed.
 */

/** @typedef {(group: Group) => number} Counter */

/** @type {(scene: Scene, mask: Uint8Array | null, values?: ArrayLike<number>) => Counter} */
function counter({ data, book }, mask, values) {
  const counts = {
    topic: tally(data, book.byTopic, mask, values),
    theme: book.themes.map(({ passages }) => tallyPassages(data, passages, mask, values)),
    parent: book.parents.map(({ passages }) => tallyPassages(data, passages, mask, values)),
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

/** @type {(scene: Scene, kind: string) => Measure[]} */
function measuresOfAll({ book: { report, themes } }, kind) {
  if (kind === "topic")
    return [{ ...reported("size", "Texts"), opinion: "" }, reported("share", "Share")];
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
    { ...reported("interval", "95% interval"), isMinor: true },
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

/** @type {(scene: Scene, mask: Uint8Array, kind: string) => Measure[]} */
function measuresOfSome(scene, mask, kind) {
  const { data, book } = scene;
  const [size, whole] = [counter(scene, mask), counter(scene, null)];
  const [chosen, all] = [answers(data, mask), answers(data, null)];
  /** @type {(key: string, title: string, value: Counter, opinion: string) => Measure} */
  const counted = (key, title, value, opinion) => {
    const show = (/** @type {Group} */ group) => (value(group) >= 0 ? number(value(group)) : "");
    return { key, title, value, show, opinion };
  };
  /** @type {(opinion: string, within: Uint8Array | null) => Counter} */
  const withOpinion = (opinion, within) => {
    const groups = [...book.themes.slice(0, -1), ...book.parents];
    const counts = new Map(
      groups.map((group) => [
        group,
        tallyPassages(data, passagesWith(book, group, opinion), within),
      ]),
    );
    return (group) => counts.get(group) ?? Number.NaN;
  };
  const opinions = kind === "theme" ? Object.entries(book.report.counted) : [];
  const [own, ofAll] = opinions.length
    ? [withOpinion("complaint", mask), withOpinion("complaint", null)]
    : [size, whole];
  const [verb, title] = opinions.length ? ["complain of", "Complain"] : ["speak of", "Share"];
  /** @type {Measure} */
  const here = {
    key: "excess",
    title: `${title} here`,
    meaning: `“Here” is the share of the chosen texts that ${verb} a ${kind}, and “Elsewhere” that of all the others. The ${kind}s that most exceed that come first.`,
    value: (group) => own(group) - (ofAll(group) * chosen) / all,
    show: (group) => (own(group) >= 0 && chosen ? percent(own(group), chosen) : ""),
  };
  /** @type {Measure} */
  const elsewhere = {
    key: "elsewhere",
    title: "Elsewhere",
    value: (group) => ofAll(group) - own(group),
    show: (group) =>
      own(group) >= 0 && all > chosen ? percent(ofAll(group) - own(group), all - chosen) : "",
  };
  return [
    counted("size", "Texts", size, ""),
    here,
    elsewhere,
    ...opinions.map(([name, opinion]) =>
      counted(opinion, capitalised(name), withOpinion(opinion, mask), opinion),
    ),
  ];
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

/** On paper, every theme is listed and every filter holds. @type {(scene: Scene, kind: "theme" | "topic", paperTitle?: string) => Child[]} */
export function groupTable(scene, kind, paperTitle) {
  const { state, book, choice } = scene;
  const mask = paperTitle ? choice.mask : maskWithout(choice.masks, SUBJECT);
  const [column, columns] = averaged(scene);
  const measures = mask ? measuresOfSome(scene, mask, kind) : measuresOfAll(scene, kind);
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
  const isFlat = kind === "topic" || !book.parents.length;
  const themes = book.themes.filter((theme) => theme !== book.themes.at(-1) || theme.figures.size);
  const listed = sorted(kind === "topic" ? [...book.topics] : [...book.parents, ...themes]);
  /** @type {(parent: string, depth: number) => HTMLElement[]} */
  const rowsUnder = (parent, depth) =>
    listed
      .filter((group) => group.parent === parent)
      .flatMap((group) => {
        const isOpen = Boolean(paperTitle) || !state.folded.includes(group.id);
        const toggle = group.kind === "parent" && foldButton(scene, group, isOpen);
        const row = tableRow(scene, group, measures, toggle, depth);
        return toggle && isOpen ? [row, ...rowsUnder(group.id, depth + 1)] : [row];
      });
  const rows = rowsUnder("", 0);
  const headings = measures.map((measure) =>
    paperTitle
      ? el("th", {}, measure.title)
      : sortingHeading(scene, measure, measure === sorting, isAscending),
  );
  const head = el(
    "thead",
    {},
    paperTitle && el("tr", {}, el("th", { colSpan: measures.length + 1 }, el("b", {}, paperTitle))),
    el("tr", {}, el("th", { scope: "col" }, capitalised(kind)), ...headings),
  );
  const table = el("table", { className: isFlat ? "flat" : "" }, head, el("tbody", {}, ...rows));
  const meanings = measures.map(({ meaning }) => meaning ?? "").join(" ");
  return [
    note(
      mask && "Only the texts that the filters leave are counted. ",
      kind === "theme"
        ? "A text counts in each theme that it speaks of. "
        : "Topics are the map's crowds of similar texts. They are no parts of the themes. ",
      !isFlat && "A parent counts each text of the themes under it once. ",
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
function sortingHeading({ state, go }, { key, title, isMinor }, isSorting, isAscending) {
  const sort = isSorting && !state.sort.startsWith("-") ? `-${key}` : key;
  const cell = el(
    "th",
    { scope: "col", className: isMinor ? "minor" : "" },
    button(`sort ${key}`, () => go({ sort }), "", title),
  );
  if (isSorting) cell.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  return cell;
}

/** @type {(scene: Scene, parent: Group, isOpen: boolean) => HTMLElement} */
function foldButton({ state, go }, { id, name }, isOpen) {
  const folded = isOpen ? [...state.folded, id] : state.folded.filter((other) => other !== id);
  const toggle = button(`fold ${id}`, () => go({ folded }), "fold", isOpen ? "▾" : "▸");
  toggle.setAttribute("aria-expanded", String(isOpen));
  toggle.setAttribute("aria-label", `Themes of ${name}`);
  return toggle;
}

/** @type {(scene: Scene, group: Group, measures: Measure[], toggle: Child, depth: number) => HTMLElement} */
function tableRow(scene, group, measures, toggle, depth) {
  const { book, state } = scene;
  const key = `${group.kind} ${group.id}`;
  const swatch =
    !toggle && marker(group.kind === "theme" ? book.byTheme : book.byTopic, group.index);
  const name = button(
    key,
    () => chooseGroup(scene, group),
    "name",
    swatch,
    el("span", { dir: "auto" }, group.name, String(group.figures.mark ?? "")),
  );
  name.setAttribute("aria-current", String(chosenGroup(book, state) === group));
  const cells = measures.map(({ show, opinion, isMinor }) => {
    if (opinion === undefined || !show(group))
      return el("td", { className: isMinor ? "minor" : "" }, show(group));
    const count = button(
      `${key} ${opinion} count`,
      () => chooseGroup(scene, group, opinion),
      "link",
      show(group),
    );
    count.tabIndex = opinion ? 0 : -1; // The name does the same.
    return el("td", {}, count);
  });
  const heading = el(
    "th",
    { scope: "row" },
    el("div", { style: { paddingLeft: `${14 * depth}px` } }, toggle, name),
  );
  return el("tr", { className: group.kind }, heading, ...cells);
}

/** The texts that are in no topic, if the filters leave any. @param {Scene} scene */
export function unplacedLink(scene) {
  const { data, choice } = scene;
  const mask = maskWithout(choice.masks, SUBJECT);
  const count = total(
    data,
    Uint8Array.from(data.topicOf, (topic, i) => Number(topic < 0 && (!mask || mask[i]))),
  );
  const choose = () => chooseSubject(scene, { topic: NO_TOPIC, subset: tableSubset(scene) });
  return count > 0 && button("unplaced", choose, "more", `No topic: ${number(count)}`);
}
