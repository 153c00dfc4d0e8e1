// Units in lists, with the matches of a search marked; and the list of key points.

/** @import { Child } from "./dom.js" */
/** @import { Book, Grouping, KeyPoint, Scene, Term } from "./types.js" */
import {
  chooseSubject,
  chooseSubset,
  maskForSubsets,
  maskWithout,
  SUBJECT,
  subsetOf,
  unusualUnits,
} from "./choice.js";
import { passagesOf, passageText } from "./data.js";
import { button, clip, counted, el, note, paged, soft } from "./dom.js";
import { marker } from "./dots.js";
import { tallyPassages } from "./figures.js";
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

const FILTERED = " Only the texts that the filters leave are counted.";

/** @param {Scene} scene */
export function keyPointList(scene) {
  const { data, book, choice } = scene;
  const isOwn = (/** @type {string} */ name) => name === SUBJECT || name === "subset";
  const mask = maskWithout(new Map([...choice.masks].filter(([name]) => !isOwn(name))), "");
  const within = (/** @type {KeyPoint} */ one) => {
    const members = subsetOf(book, one.choice.subset)?.members ?? [];
    return { ...one, size: tallyPassages(data, members, mask) };
  };
  const keyPoints = mask
    ? book.keyPoints
        .map(within)
        .filter(({ size }) => size)
        .sort((a, b) => b.size - a.size)
    : book.keyPoints;
  const item = (/** @type {KeyPoint} */ one) =>
    keyPointButton(one, () => chooseSubject(scene, one.choice));
  return [
    note(
      "Each counts all the texts that say much the same. Those in quotation marks are one person's words.",
      mask && FILTERED,
    ),
    ...(mask && !keyPoints.length ? [] : keyPointsByKind({ ...book, keyPoints }, "all", item)),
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

/** @type {(keyPoint: KeyPoint, choose: () => void) => HTMLElement} */
export function keyPointButton({ number, label, size, theme, verdict }, choose) {
  const place = verdict ? ", a bare verdict" : theme && `, under ${theme}`;
  return button(
    `key point ${number}`,
    choose,
    "finding",
    el("b", { dir: "auto" }, label),
    soft(counted(size, "text"), place),
  );
}

/** @param {Scene} scene */
export function unusualList(scene) {
  const mask = maskForSubsets(scene);
  const units = unusualUnits(scene.data).filter((unit) => !mask || mask[unit]);
  return [
    note(
      "The texts that lie far from all others, or have rare words. The most unusual come first.",
      mask && FILTERED,
    ),
    units.length > 0 &&
      button("unusual", () => chooseSubset(scene, "unusual"), "more", "Choose these"),
    unitList(scene, "unusual", units, []),
  ];
}

/** @param {Scene} scene */
export function duplicateList(scene) {
  const { duplicates, duplicateSizes, texts, owner, threshold } = scene.data;
  const mask = maskForSubsets(scene);
  /** @type {Map<number, Set<number>>} The texts that the filters leave of each group. */
  const members = new Map();
  for (const [unit, text] of owner.entries()) {
    if (duplicates[text] >= 0 && (!mask || mask[unit]))
      members.set(duplicates[text], (members.get(duplicates[text]) ?? new Set()).add(text));
  }
  const groups = [...members]
    .map(([group, own]) => ({
      group,
      first: [...own][0],
      size: mask ? own.size : duplicateSizes[group],
    }))
    .sort((a, b) => b.size - a.size || a.group - b.group);
  const rule = `share at least ${Math.round(100 * threshold)}% of their words`;
  const item = (/** @type {(typeof groups)[number]} */ { group, first, size }) =>
    button(
      `copies ${group}`,
      () => chooseSubset(scene, `copies ${group}`),
      "item",
      el("b", {}, counted(size, "text")),
      snippet(texts[first], []),
    );
  if (!groups.length) return [note(`No texts ${rule}.`, mask && FILTERED)];
  return [
    note(`${counted(groups.length, "group")} of texts that ${rule}.`, mask && FILTERED),
    paged("duplicates", groups, item, PAGE),
  ];
}
