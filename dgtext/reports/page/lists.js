// Units in lists, with the matches of a search marked; and the list of key points.

/** @import { Child } from "./dom.js" */
/** @import { Book, Grouping, KeyPoint, Scene, Term } from "./types.js" */
import { chooseOnly, unusualUnits } from "./choice.js";
import { passagesOf, passageText } from "./data.js";
import { button, clip, counted, el, note, paged, soft } from "./dom.js";
import { marker } from "./dots.js";
import { matchSpans } from "./search.js";

const [SNIPPET, LONGEST] = [200, 2000]; // Characters.
const [PAGE, KEY_POINTS] = [30, 15];
const KINDS = { problem: "Complaints and requests", praise: "Praise" };

/** @type {(text: string, terms: Term[]) => Child[]} */
export function withMarks(text, terms) {
  const parts = [];
  let done = 0;
  for (const [start, end] of matchSpans(text, terms)) {
    if (start < done) continue;
    parts.push(text.slice(done, start), el("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** A text's opening; for a search, the part around the first match. @type {(text: string, terms: Term[]) => HTMLElement} */
export function snippet(text, terms) {
  const at = text.length > SNIPPET ? (matchSpans(text.slice(0, 100_000), terms)[0]?.[0] ?? 0) : 0;
  const start = at > SNIPPET / 2 ? `…${text.slice(at - 40).replace(/^\S{0,20}\s/, "")}` : text;
  return el("span", { dir: "auto" }, ...withMarks(clip(start, SNIPPET) || "(empty)", terms));
}

/** Such as "stars: 1". @type {(groups: Grouping, unit: number) => HTMLElement} */
export function caption(groups, unit) {
  const group = groups.codes[unit];
  return soft(marker(groups, group), `${groups.name}: ${clip(groups.names[group], 80)}`);
}

/** `trail` holds the open units that Back returns to. @type {(scene: Scene, key: string, units: number[], trail: number[]) => HTMLElement} */
export function unitList(scene, key, units, trail) {
  const { data, book, choice, go, point, tools } = scene;
  const item = (/** @type {number} */ unit) => {
    const all = passagesOf(data, unit);
    // What a text says on the chosen theme is shown whole.
    const chosen = units === choice.units ? all.filter((i) => choice.passages?.[i]) : [];
    const said = chosen.map((i) => passageText(data, i)).join(" … ");
    const words = said
      ? el("span", { dir: "auto" }, ...withMarks(clip(said, LONGEST), choice.terms))
      : snippet(data.units[unit], choice.terms);
    const open = () => go({ opened: [...trail, unit], showsPanel: true });
    // The topic is that of the whole text, and would mislead under a part of it.
    const topic = (!said || chosen.length === all.length) && caption(book.byTopic, unit);
    const node = button(`passage ${unit}`, open, "item", words, topic);
    node.onpointerenter = node.onfocus = () => point(unit);
    node.onpointerleave = node.onblur = () => point(-1);
    const own = chosen.length ? chosen : all;
    return el(
      "div",
      { className: "entry-row" },
      node,
      own.length === 1 && tools?.forPassage(scene, own[0]),
    );
  };
  return paged(key, units, item, PAGE);
}

/** @param {Scene} scene */
export function keyPointList(scene) {
  return [
    note("Each is one person's sentence, and counts all the texts that say much the same."),
    ...keyPointsByKind(scene.book, "all", (keyPoint) => keyPointButton(scene, keyPoint)),
  ];
}

/** @type {(book: Book, key: string, item: (keyPoint: KeyPoint) => HTMLElement) => Child[]} */
export function keyPointsByKind({ keyPoints }, key, item) {
  if (!keyPoints.length) return [note("No one thing is said by three texts.")];
  return Object.entries(KINDS).flatMap(([kind, title]) => {
    const own = keyPoints.filter((keyPoint) => keyPoint.kind === kind);
    return own.length
      ? [el("h3", { className: "kind" }, title), paged(`${key} ${kind}`, own, item, KEY_POINTS)]
      : [];
  });
}

/** @type {(scene: Scene, keyPoint: KeyPoint) => HTMLElement} */
export function keyPointButton(scene, { number, wording, size, theme, verdict, choice }) {
  const place = verdict ? ", a bare verdict" : theme && `, under ${theme}`;
  return button(
    `key point ${number}`,
    () => chooseOnly(scene, choice),
    "finding",
    el("b", { dir: "auto" }, `“${wording}”`),
    soft(counted(size, "text"), place),
  );
}

/** @param {Scene} scene */
export function unusualList(scene) {
  return [
    note(
      "The texts that lie far from all others, or have rare words. The most unusual come first.",
    ),
    button("unusual", () => chooseOnly(scene, { subset: "unusual" }), "more", "Choose these"),
    unitList(scene, "unusual", unusualUnits(scene.data), []),
  ];
}

/** @param {Scene} scene */
export function duplicateList(scene) {
  const { data } = scene;
  const { duplicates, duplicateSizes, texts } = data;
  /** @type {Map<number, number>} The first text of each group. */
  const firsts = new Map();
  for (let text = texts.length - 1; text >= 0; text--)
    if (duplicates[text] >= 0) firsts.set(duplicates[text], text);
  const groups = [...firsts].sort(([a], [b]) => duplicateSizes[b] - duplicateSizes[a] || a - b);
  const rule = `share at least ${Math.round(100 * data.threshold)}% of their words`;
  const item = (/** @type {[number, number]} */ [group, text]) => {
    const choose = () => chooseOnly(scene, { subset: `copies ${group}` });
    return button(
      `copies ${group}`,
      choose,
      "item",
      el("b", {}, counted(duplicateSizes[group], "text")),
      snippet(texts[text], []),
    );
  };
  if (!groups.length) return [note(`No texts ${rule}.`)];
  return [
    note(`${counted(groups.length, "group")} of texts that ${rule}.`),
    paged("duplicates", groups, item, PAGE),
  ];
}
