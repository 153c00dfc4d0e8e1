// The report's answers, under its charts. They are always about all the texts.

/** @import { Child } from "./dom.js" */
/** @import { Answer, Filters, Finding, Scene } from "./types.js" */
import { withId } from "./book.js";
import { barChart, costChart, timeChart } from "./charts.js";
import { chooseOnly } from "./choice.js";
import { passageText } from "./data.js";
import { button, el, note, number } from "./dom.js";

/** @type {(scene: Scene) => Child[]} */
export function answersView(scene) {
  const { priority, opinionBars, costs, timeline, answers, notes } = scene.book.report;
  const choose = (/** @type {Filters} */ filters) => chooseOnly(scene, filters);
  const charts = [
    barChart(opinionBars, choose),
    costs && costChart(costs, choose),
    timeline && timeChart(timeline, choose),
  ];
  return [
    priority &&
      el(
        "div",
        { className: "priority" },
        ...findingParts(scene, { ...priority, heading: "Fix first" }, "first"),
      ),
    el("div", { className: "charts" }, ...charts),
    el("div", { className: "findings" }, ...answers.map((answer) => answerView(scene, answer))),
    ...notes.map((line) => note(line)),
  ];
}

/** @type {(scene: Scene, answer: Answer) => HTMLElement} */
export function answerView(scene, { key, title, findings, note: remark }) {
  const items = findings.map((finding, i) =>
    el("li", {}, ...findingParts(scene, finding, `${key} ${i}`)),
  );
  const { changeBars } = scene.book.report;
  const hasShares = key === "changes" && findings.some(({ choice }) => choice);
  return el(
    "section",
    { className: `answer ${key}` },
    el("h2", {}, title),
    items.length > 0 && el("ul", {}, ...items),
    hasShares && changeBars && barChart(changeBars, (filters) => chooseOnly(scene, filters)),
    remark && note(remark),
  );
}

/** @type {(scene: Scene, finding: Finding, key: string) => Child[]} */
function findingParts(scene, { heading, name, detail, quote, remarks, choice }, key) {
  const words = [
    el("b", { dir: "auto" }, heading && el("span", { className: "heading" }, `${heading}: `), name),
    el("span", {}, detail[0].toUpperCase() + detail.slice(1)),
  ];
  const said = remarks.map(({ wording, size, choice: own }) =>
    button(
      `${key} ${wording}`,
      () => chooseOnly(scene, own),
      "remark",
      `“${wording}” `,
      el("b", {}, number(size)),
    ),
  );
  return [
    choice
      ? button(key, () => chooseOnly(scene, choice), "finding", ...words)
      : el("div", { className: "finding" }, ...words),
    said.length > 0 && el("div", { className: "remarks" }, ...said),
    quote &&
      el(
        "div",
        { className: "entry-row" },
        el("q", { dir: "auto" }, quote),
        quoteTool(scene, quote, choice),
      ),
  ];
}

/** @type {(scene: Scene, quote: string, choice: Filters | null) => Child} */
function quoteTool(scene, quote, choice) {
  const { data, book, tools } = scene;
  if (!tools) return null;
  const candidates = withId(book.themes, choice?.theme ?? "")?.passages ?? [...data.spans.keys()];
  const isQuoted = (/** @type {string} */ text) =>
    text.length >= quote.length &&
    text[0] === quote[0] &&
    text.trim().replace(/\s+/g, " ") === quote;
  const passage = candidates.find((i) => isQuoted(passageText(data, i)));
  return passage !== undefined && tools.forPassage(scene, passage);
}
