// Review: one passage at a time, the most useful first.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { BenchScene, Passage } from "./types.js" */
import { realThemes, withId } from "../../reports/page/book.js";
import { actions, button, clip, counted, el, note, number } from "../../reports/page/dom.js";
import { Coder } from "./coder.js";
import { menuOf } from "./forms.js";
import { modelView } from "./llm.js";
import { Queue } from "./queue.js";
import { sendEdit } from "./server.js";

/** @type {Queue<Passage>} */
export const passageQueue = new Queue((item) => item.passage);
/** @type {Passage[]} Those that were saved here, for Undo to bring back. */
export const judgedPassages = [];
/** @type {BenchScene} */
let reviewScene;
let reviewedThemes = "";
let skipped = 0; // The server sends so many more, as it knows nothing of them.

/** @type {(scene: BenchScene) => Child[]} */
export function reviewScreen(scene) {
  const { book, state, go } = scene;
  const theme = withId(realThemes(book), state.theme)?.id ?? "";
  const options = realThemes(book).map(({ id, name }) => [id, name]);
  const themes = JSON.stringify([theme, options]);
  reviewScene = scene;
  if (themes !== reviewedThemes) {
    reviewedThemes = themes;
    passageQueue.restart();
    showPassage();
  }
  fetchPassages();
  const menu = menuOf("reviewed", [["", "All themes"], ...options], theme);
  menu.onchange = () => {
    go({ theme: menu.value });
    passageQueue.card.focus();
  };
  return [
    el("div", { className: "title" }, el("h2", {}, "Review"), el("label", {}, "For ", menu)),
    el(
      "p",
      {},
      theme
        ? "These passages lie at this theme's boundary. About six answers fix its count. Correct the marked one, and confirm."
        : "These are the passages that the coder is least sure of. Correct the marked one, and the coder learns from it.",
    ),
    passageQueue.card,
    note(`${counted(book.bench.nReviewed, "passage")} reviewed so far.`),
    countsStrip(scene),
    ...modelView(scene),
  ];
}

function fetchPassages() {
  const { book, state } = reviewScene;
  const theme = withId(realThemes(book), state.theme)?.id ?? "";
  passageQueue.fetch(`review?theme=${theme}&more=${skipped}`, book.bench.version, showPassage);
}

export function showPassage() {
  const [item] = passageQueue.items;
  Object.assign(passageQueue, { coder: null, keys: {} });
  if (!item) {
    const words = passageQueue.isWaiting
      ? "Choosing the next passage…"
      : "No passage is left to review.";
    return passageQueue.show([el("p", {}, words)]);
  }
  const coder = new Coder(reviewScene.book, item.themes, item.opinion);
  /** @type {(saved?: Promise<boolean>) => void} */
  const next = (saved) => {
    passageQueue.advance(saved);
    showPassage();
  };
  const confirm = () => {
    judgedPassages.push(item);
    const { passage, seen } = item;
    next(sendEdit({ type: "judge", passage, seen, ...coder.answers, opinion: coder.opinion }));
  };
  const skip = () => {
    skipped++;
    next();
    fetchPassages();
  };
  Object.assign(passageQueue, { coder, keys: { enter: confirm, s: skip } });
  const marked = el("mark", {}, item.passage);
  const text = el(
    "p",
    { className: "reading within", dir: "auto", tabIndex: 0 },
    item.before,
    marked,
    item.after,
  );
  passageQueue.show([
    item.questions.length > 0 && note(`It answers “${item.questions[0]}”.`),
    text,
    coder.node,
    actions(
      button("confirm", confirm, "main", "Confirm ", el("kbd", {}, "Enter")),
      button("skip", skip, "", "Skip ", el("kbd", {}, "s")),
    ),
  ]);
  text.scrollTop = marked.offsetTop - (text.clientHeight - marked.offsetHeight) / 2;
}

/** The counts, which settle as the review goes on. @param {BenchScene} scene */
function countsStrip({ book }) {
  const items = realThemes(book).map(({ name, figures }) =>
    el(
      "li",
      {},
      el("span", { dir: "auto" }, clip(name, 40)),
      " ",
      el("b", {}, number(Number(figures.size))),
    ),
  );
  return el("ul", { className: "counts", "aria-label": "Texts of each theme" }, ...items);
}
