// The report's answers, under its charts. They are always about all the texts.

/** @import { Child } from "./dom.js" */
/** @import { Answer, Filters, Finding, Report, Scene } from "./types.js" */
import { themeOrParent } from "./book.js";
import { barChart, costChart, heatTable, timeChart } from "./charts.js";
import { chooseOnly, subsetOf } from "./choice.js";
import { passageText } from "./data.js";
import { button, el, note, number, soft } from "./dom.js";

/** Without a scene there are no texts, and so nothing can be pressed. @type {(scene?: Scene) => ((filters: Filters) => void) | undefined} */
const chooserOf = (scene) => scene && ((filters) => chooseOnly(scene, filters));

/** @type {(isRolledUp: boolean, rollUp: (isRolledUp: boolean) => void) => HTMLElement} */
function levelButtons(isRolledUp, rollUp) {
  const buttons = ["By theme", "By main theme"].map((label, level) => {
    const node = button(label, () => rollUp(Boolean(level)), "", label);
    node.setAttribute("aria-pressed", String(isRolledUp === Boolean(level)));
    return node;
  });
  return el("div", { className: "tabs levels", role: "group", "aria-label": "Level" }, ...buttons);
}

/** @type {(ofThemes: Report, isRolledUp: boolean, rollUp: (isRolledUp: boolean) => void, scene?: Scene) => Child[]} */
export function answersView(ofThemes, isRolledUp, rollUp, scene) {
  const report = (isRolledUp && ofThemes.byMainTheme) || ofThemes;
  const { priority, opinionBars, costs, timelines, answers, notes } = report;
  const choose = chooserOf(scene);
  const charts = [
    barChart(opinionBars, choose),
    costs && costChart(costs, choose),
    ...timelines.map((timeline) => timeChart(timeline, choose)),
  ];
  const views = (/** @type {(key: string) => boolean} */ isTaken) =>
    answers.filter(({ key }) => isTaken(key)).map((answer) => answerView(answer, report, scene));
  const first = priority && { ...priority, heading: "Fix first" };
  return [
    ofThemes.byMainTheme && levelButtons(isRolledUp, rollUp),
    first && el("div", { className: "priority" }, ...findingParts(first, "first", scene)),
    ...views((key) => key === "key points"),
    el("div", { className: "charts" }, ...charts),
    ...views((key) => key === "breakdown"),
    el(
      "div",
      { className: "findings" },
      ...views((key) => !["key points", "breakdown"].includes(key)),
    ),
    ...notes.map((line) => note(line)),
  ];
}

/** @type {(answer: Answer, report: Report, scene?: Scene) => HTMLElement} */
export function answerView({ key, title, findings, note: remark }, report, scene) {
  const { changeBars } = report;
  const items = findings.map((finding, i) =>
    el("li", {}, ...findingParts(finding, `${key} ${i}`, scene)),
  );
  const hasShares = key === "changes" && findings.some(({ isOfTexts }) => isOfTexts);
  return el(
    "section",
    { className: `answer ${key.replace(" ", "-")}` },
    el("h2", {}, title),
    items.length > 0 && el("ul", {}, ...items),
    hasShares && changeBars && barChart(changeBars, chooserOf(scene)),
    ...(key === "breakdown" ? breakdownTables(report, scene) : []),
    remark && note(remark),
  );
}

/** @type {(report: Report, scene?: Scene) => Child[]} */
function breakdownTables({ groups, groupsOverTime }, scene) {
  const folds = groupsOverTime.map((table) =>
    el(
      "details",
      { "data-key": table.title },
      el("summary", { dir: "auto" }, table.title),
      ...heatTable(table, chooserOf(scene)),
    ),
  );
  const all =
    groups &&
    el("figure", {}, el("figcaption", {}, groups.title), ...heatTable(groups, chooserOf(scene)));
  return [all, ...folds];
}

/** @type {(finding: Finding, key: string, scene?: Scene) => Child[]} */
function findingParts({ heading, name, detail, doubt, quote, keyPoints, choice }, key, scene) {
  /** @type {(own: string, filters: Filters | null, className: string, ...children: Child[]) => HTMLElement} */
  const pressable = (own, filters, className, ...children) =>
    scene && filters
      ? button(own, () => chooseOnly(scene, filters), className, ...children)
      : el("div", { className }, ...children);
  const words = [
    el("b", { dir: "auto" }, heading && el("span", { className: "heading" }, `${heading}: `), name),
    el("span", {}, detail, doubt && " ", doubt && soft(doubt)),
  ];
  const said = keyPoints.map(({ label, size, choice: own }) =>
    pressable(`${key} ${label}`, own, "remark", `${label} `, el("b", {}, number(size))),
  );
  return [
    pressable(key, choice, "finding", ...words),
    said.length > 0 && el("div", { className: "remarks" }, ...said),
    quote &&
      el(
        "div",
        { className: "entry-row" },
        el("q", { dir: "auto" }, quote),
        scene && quoteTool(scene, quote, choice),
        scene?.tools?.forQuote(quote),
      ),
  ];
}

/** @type {(scene: Scene, quote: string, choice: Filters | null) => Child} */
function quoteTool(scene, quote, choice) {
  const { data, book, tools } = scene;
  if (!tools) return null;
  const subset = subsetOf(book, choice?.subset ?? "");
  const ofTheme = themeOrParent(book, choice?.theme ?? "")?.passages;
  const candidates = subset?.isOfPassages ? subset.members : (ofTheme ?? [...data.spans.keys()]);
  const isQuoted = (/** @type {string} */ text) =>
    text.length >= quote.length &&
    text[0] === quote[0] &&
    text.trim().replace(/\s+/g, " ") === quote;
  const passage = candidates.find((i) => isQuoted(passageText(data, i)));
  return passage !== undefined && tools.forPassage(scene, passage);
}
