// The report's answers, under its charts. They are always about all the texts.

/** @import { Child } from "./dom.js" */
/** @import { Answer, Filters, Finding, Report, Scene } from "./types.js" */
import { withId } from "./book.js";
import { barChart, costChart, timeChart } from "./charts.js";
import { chooseOnly, subsetOf } from "./choice.js";
import { passageText } from "./data.js";
import { button, el, note, number, soft } from "./dom.js";

/** Without a scene there are no texts, and so nothing can be pressed. @type {(scene?: Scene) => ((filters: Filters) => void) | undefined} */
const chooserOf = (scene) => scene && ((filters) => chooseOnly(scene, filters));

/** @type {(report: Report, scene?: Scene) => Child[]} */
export function answersView(report, scene) {
  const { priority, opinionBars, costs, timelines, answers, notes } = report;
  const choose = chooserOf(scene);
  const charts = [
    barChart(opinionBars, choose),
    costs && costChart(costs, choose),
    ...timelines.map((timeline) => timeChart(timeline, choose)),
  ];
  const views = answers.map((answer) => answerView(answer, report, scene));
  const first = priority && { ...priority, heading: "Fix first" };
  return [
    first && el("div", { className: "priority" }, ...findingParts(first, "first", scene)),
    answers[0].key === "key points" && views.shift(),
    el("div", { className: "charts" }, ...charts),
    el("div", { className: "findings" }, ...views),
    ...notes.map((line) => note(line)),
  ];
}

/** @type {(answer: Answer, report: Report, scene?: Scene) => HTMLElement} */
export function answerView({ key, title, findings, note: remark }, { changeBars }, scene) {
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
    remark && note(remark),
  );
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
  const said = keyPoints.map(({ wording, size, choice: own }) =>
    pressable(`${key} ${wording}`, own, "remark", `“${wording}” `, el("b", {}, number(size))),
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
  const ofTheme = withId(book.themes, choice?.theme ?? "")?.passages;
  const candidates = subset?.isOfPassages ? subset.members : (ofTheme ?? [...data.spans.keys()]);
  const isQuoted = (/** @type {string} */ text) =>
    text.length >= quote.length &&
    text[0] === quote[0] &&
    text.trim().replace(/\s+/g, " ") === quote;
  const passage = candidates.find((i) => isQuoted(passageText(data, i)));
  return passage !== undefined && tools.forPassage(scene, passage);
}
