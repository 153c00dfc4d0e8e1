// What stands beside the report: the chosen texts, or the one that is open.

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./types.js" */
import { opinionsOf, themesOf } from "./book.js";
import { chooseGroup, chooseOnly, chosenGroup } from "./choice.js";
import { passagesOf, passageText, placeIn, similarTo } from "./data.js";
import { actions, button, counted, el, note, number, percent } from "./dom.js";
import { marker } from "./dots.js";
import { downloadChoice } from "./download.js";
import { answers, total } from "./figures.js";
import { unitList, withMarks } from "./lists.js";
import { splitView } from "./split.js";

const GUARD = "A cell that would run as a formula gets an apostrophe.";

/** How many texts are chosen. @param {Scene} scene */
export function countLine({ data, book, choice }) {
  const [chosen, all] = [answers(data, choice.mask), answers(data, null)];
  const whole = book.report.nTexts < data.total ? "of those who wrote" : "of all";
  const share = choice.mask && chosen ? `, ${percent(chosen, all)} ${whole}` : "";
  const parts = data.cut ? `, in ${counted(choice.units.length, "passage")}` : "";
  const sample = data.texts.length < data.total ? " of the page's sample" : "";
  return counted(total(data, choice.mask), "text") + sample + share + parts;
}

/** @type {(scene: Scene) => Child[]} */
export function choiceView(scene) {
  const { book, state, choice, tools } = scene;
  const meaning = chosenGroup(book, state)?.meaning;
  const download = button("download", () => downloadChoice(scene), "", "Download CSV");
  download.title = GUARD;
  return [
    el("h2", { id: "count" }, countLine(scene)),
    meaning && note(meaning),
    choice.units.length > 0 && actions(tools?.forChoice(scene), download),
    splitView(scene),
    unitList(scene, choice.key, choice.units, []),
  ];
}

/** @type {(scene: Scene, unit: number) => Child[]} */
export function textView(scene, unit) {
  const { data, book, state, go } = scene;
  const text = data.owner[unit];
  const topic = book.topics[book.byTopic.codes[unit]];
  const copies = data.duplicateSizes[data.duplicates[text]];
  const similar = similarTo(data, unit);
  const facts = [
    ["Topic", book.byTopic.names[book.byTopic.codes[unit]]],
    ...(data.details[unit] < 0 ? [] : [["Finer topic", data.detailNames[data.details[unit]]]]),
    ...data.columns.map((column) => [column.name, column.cells[placeIn(data, column, unit)]]),
  ];
  const showCopies = () => chooseOnly(scene, { subset: `copies ${data.duplicates[text]}` });
  return [
    el(
      "div",
      { className: "top" },
      button("back", () => go({ opened: state.opened.slice(0, -1) }), "", "Back"),
      el("h2", {}, `Row ${number(data.numbers[text])}`),
    ),
    el("div", { className: "whole", dir: "auto" }, ...wholeText(scene, unit)),
    el("dl", {}, ...facts.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
    actions(
      topic && button("its topic", () => chooseGroup(scene, topic), "", "Its topic"),
      button("reveal", () => scene.reveal(unit), "", "Show on the map"),
      copies > 1 && button("copies", showCopies, "", counted(copies - 1, "near-duplicate")),
    ),
    similar.length > 0 && el("h3", {}, "Most similar"),
    unitList(scene, "similar", similar, state.opened),
  ];
}

/** A text in which each passage is followed by its themes and its opinion. @type {(scene: Scene, opened: number) => Child[]} */
function wholeText(scene, opened) {
  const { data, choice } = scene;
  const text = data.texts[data.owner[opened]];
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (let i = data.owner.indexOf(data.owner[opened]); data.owner[i] === data.owner[opened]; i++) {
    for (const passage of passagesOf(data, i)) {
      const words = passageText(data, passage);
      // A passage that has lost some boilerplate is no part of its text, and shows only its tags.
      const start = text.indexOf(words, done);
      const isChosen = choice.passages ? choice.passages[passage] : data.cut && i === opened;
      const node = el(
        "span",
        { className: isChosen ? "passage opened" : "passage" },
        ...withMarks(words, choice.terms),
      );
      if (!words.trim()) continue;
      if (start >= 0) parts.push(...withMarks(text.slice(done, start), choice.terms), node);
      parts.push(tagsOf(scene, passage));
      done = start < 0 ? done : start + words.length;
    }
  }
  return [...parts, ...withMarks(text.slice(done), choice.terms)];
}

/** @type {(scene: Scene, passage: number) => HTMLElement} */
function tagsOf(scene, passage) {
  const { book, tools } = scene;
  const own = themesOf(book, passage);
  const said = own.flatMap((theme) => opinionsOf(book, theme, passage));
  const opinions = new Set(own.length ? said : [book.opinionNames[book.opinions[passage]]]);
  const themes = own.map(({ index, name }) =>
    el("span", { className: "tag" }, marker(book.byTheme, index), name),
  );
  const moods = Object.values(book.report.counted)
    .filter((opinion) => opinions.has(opinion))
    .map((opinion) => el("span", { className: `tag ${opinion}` }, opinion));
  return el("span", { className: "tags" }, ...themes, ...moods, tools?.forPassage(scene, passage));
}
