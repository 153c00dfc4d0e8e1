// The start of the page that holds the findings, and none of the texts.

/** @import { Described, Report } from "./types.js" */
import { byId, counted, el, fill } from "./dom.js";
import { answersView } from "./findings.js";
import { withData } from "./packed.js";

/** @typedef {Pick<Described, "name" | "figures">} ThemeRow */

/** @type {(themes: ThemeRow[], report: Report) => HTMLElement} */
function figuresTable(themes, report) {
  const ofOpinions = Object.entries(report.counted).map(([title, opinion]) => [
    title[0].toUpperCase() + title.slice(1),
    opinion,
  ]);
  const columns = [
    ["Texts", "size"],
    ["Share", "share"],
    ["95% interval", "interval"],
    ...ofOpinions,
  ];
  const titles = ["Theme", ...columns.map(([title]) => title)];
  const rows = themes.map(({ name, figures }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row", dir: "auto" }, name, String(figures.mark ?? "")),
      ...columns.map(([, key]) => el("td", {}, figures[key].toLocaleString("en"))),
    ),
  );
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows));
}

withData((/** @type {{title: string, report: Report, themes: ThemeRow[]}} */ data) => {
  byId("title").textContent = data.title;
  byId("summary").textContent =
    `From ${counted(data.report.nTexts, "text")}. This file holds the findings and their quotes, and no other text.`;
  fill(byId("answers"), answersView(data.report));
  fill(byId("figures"), [figuresTable(data.themes, data.report)]);
});
