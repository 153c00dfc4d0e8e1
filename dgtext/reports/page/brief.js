// The start of the page that holds the findings, and none of the texts.

/** @import { Counted, Described, Report } from "./types.js" */
import { byId, counted, el, fill, refill } from "./dom.js";
import { answersView } from "./findings.js";
import { withData } from "./packed.js";

/** @typedef {Pick<Described & Counted, "id" | "parent" | "name" | "figures">} ThemeRow */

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
  /** @type {(parent: string, depth: number) => HTMLElement[]} */
  const rowsUnder = (parent, depth) =>
    themes
      .filter((theme) => theme.parent === parent)
      .sort((a, b) => Number(b.figures.size) - Number(a.figures.size))
      .flatMap(({ id, name, figures }) => {
        const style = { paddingLeft: `${18 * depth}px` };
        const heading = el(
          "th",
          { scope: "row", dir: "auto", style },
          name,
          String(figures.mark ?? ""),
        );
        const cells = columns.map(([, key]) => el("td", {}, figures[key].toLocaleString("en")));
        return [el("tr", {}, heading, ...cells), ...rowsUnder(id, depth + 1)];
      });
  const rows = rowsUnder("", 0);
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows));
}

withData((/** @type {{title: string, report: Report, themes: ThemeRow[]}} */ data) => {
  byId("title").textContent = data.title;
  byId("summary").textContent =
    `From ${counted(data.report.nTexts, "text")}. This file holds the findings and their quotes, and no other text.`;
  const draw = (/** @type {boolean} */ isRolledUp) =>
    refill(byId("answers"), answersView(data.report, isRolledUp, draw));
  draw(false);
  fill(byId("figures"), [figuresTable(data.themes, data.report)]);
});
