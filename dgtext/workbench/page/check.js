// Check: a random sample is coded blind, and says how right the coder is.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Group } from "../../reports/page/types.js" */
/** @import { BenchScene } from "./types.js" */
import { realThemes } from "../../reports/page/book.js";
import { actions, button, el, note, number, percent } from "../../reports/page/dom.js";
import { Coder } from "./coder.js";
import { CheckedOpinions } from "./opinions.js";
import { Queue } from "./queue.js";
import { sendEdit } from "./server.js";

/** @type {Queue<{row: number, text: string, questions: string[], asked: string[], seen: string}>} */
export const sampleQueue = new Queue((item) => item.row);
/** @type {BenchScene} */
let checkScene;
let checkedThemes = "";

/** @type {(scene: BenchScene) => Child[]} */
export function checkScreen(scene) {
  const { bench } = scene.book;
  const [least, advised] = bench.sampleSizes;
  const themes = JSON.stringify([
    bench.textsVersion,
    realThemes(scene.book).map(({ id, name }) => [id, name]),
  ]);
  checkScene = scene;
  if (themes !== checkedThemes) {
    checkedThemes = themes;
    restartSample();
  }
  sampleQueue.fetch("sample", bench.version, showSampleText);
  const goal = `${number(bench.nChecked)} checked. The figures come after ${least}, and are firm after about ${advised}.`;
  return [
    el("div", { className: "title" }, el("h2", {}, "Check")),
    el(
      "p",
      {},
      "Press every theme that this text speaks of, and then what it says of each. It was drawn at random, and the coder's answer is hidden.",
    ),
    sampleQueue.card,
    el("progress", { value: bench.nChecked, max: advised, "aria-label": "Texts checked" }),
    note(
      goal,
      bench.latestFile &&
        " The sample must cover an added file too. Your earlier checks count again as it does.",
    ),
    ...auditView(scene),
  ];
}

export function restartSample() {
  sampleQueue.restart();
  showSampleText();
}

function showSampleText() {
  const [item] = sampleQueue.items;
  Object.assign(sampleQueue, { coder: null, keys: {} });
  if (!item) {
    const words = sampleQueue.isWaiting ? "Drawing the next text…" : "No text is left to check.";
    return sampleQueue.show([el("p", {}, words)]);
  }
  const coder = new Coder(checkScene.book, [], "", item.asked);
  const isAskedAgain = realThemes(checkScene.book).some(
    ({ id, isAside }) => !isAside && !item.asked.includes(id),
  );
  const opinions = new CheckedOpinions(coder, checkScene.book.opinionNames);
  const save = () => {
    // A text that is left out would end the random sample there.
    const saved = sendEdit({
      type: "check",
      row: item.row,
      seen: item.seen,
      ...coder.answers,
      opinions: opinions.answers,
    });
    sampleQueue.advance(saved);
    saved.then((isMade) => {
      if (isMade) return;
      restartSample();
      sampleQueue.fetch("sample", checkScene.book.bench.version, showSampleText);
    });
    showSampleText();
  };
  Object.assign(sampleQueue, { coder, keys: { enter: save, ...opinions.keys } });
  sampleQueue.show([
    item.questions.length > 0 && note(`It answers “${item.questions.join("”, and then “")}”.`),
    el("p", { className: "reading", dir: "auto", tabIndex: 0 }, item.text),
    isAskedAgain &&
      note("You have checked this text for the other themes. Those answers are kept."),
    coder.node,
    opinions.node,
    actions(button("confirm", save, "main", "Next ", el("kbd", {}, "Enter"))),
  ]);
}

/** @type {(scene: BenchScene) => Child[]} */
function auditView({ book, go }) {
  const checked = realThemes(book).filter(({ figures }) => "recall" in figures);
  if (!checked.length) return [];
  const { byReliability } = book.bench;
  const rank = (/** @type {Group} */ { index }) =>
    byReliability.includes(index) ? byReliability.indexOf(index) : byReliability.length;
  const [worst] = checked.sort((a, b) => rank(a) - rank(b));
  const { precision, recall } = worst.figures;
  const isFlawless = [precision, recall].every((figure) => /^(100%|$)/.test(String(figure)));
  const verdict = isFlawless
    ? ["No theme has a mistake among enough texts to judge it."]
    : [
        "The least reliable theme is ",
        el("b", { dir: "auto" }, worst.name),
        `. Its precision is ${precision || "unknown"}, and its recall ${recall || "unknown"}.`,
      ];
  const row = (/** @type {Group} */ { name, id, index, figures }) => {
    const review = button(
      `review ${id}`,
      () => go({ screen: "review", theme: id }),
      "link",
      "Needs more review",
    );
    const coded = percent(Number(figures.size), book.report.nTexts);
    const cells = [coded, figures.share, figures.interval, figures.precision, figures.recall];
    return el(
      "tr",
      {},
      el("th", { scope: "row", dir: "auto" }, name, " ", book.bench.weak.includes(index) && review),
      ...cells.map((cell) => el("td", {}, String(cell))),
    );
  };
  const titles = ["Theme", "As coded", "Corrected", "95% interval", "Precision", "Recall"];
  const head = el(
    "thead",
    {},
    el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title))),
  );
  return [
    el("h2", {}, "How right the coding is"),
    byReliability.length > 0 && el("p", { id: "least-reliable" }, ...verdict),
    note(book.report.answers.find(({ key }) => key === "trust")?.note),
    el(
      "div",
      { className: "wide", tabIndex: 0 },
      el("table", { id: "audit" }, head, el("tbody", {}, ...checked.map(row))),
    ),
  ];
}
