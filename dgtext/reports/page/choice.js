// Which units the filters leave. Different filters narrow the choice, and values of one widen it.

/** @import { Book, Choice, Data, Filters, Group, Scene, State } from "./types.js" */
import { NO_TOPIC, passagesWith, themeOrParent, withId } from "./book.js";
import { groupingOf } from "./data.js";
import { remembering } from "./dom.js";
import { hits, termsOf } from "./search.js";
import { NO_FILTERS, NO_SUBJECT } from "./state.js";

export const SUBJECT = "subject";
const MOST_UNUSUAL = 200;

const searched = remembering((/** @type {Data} */ data, /** @type {string} */ query) =>
  hits(data, termsOf(query)),
);
const lassoed = remembering((/** @type {Data} */ data, /** @type {string} */ loop) =>
  insideLoop(data, JSON.parse(loop)),
);

export const unusualUnits = remembering((/** @type {Data} */ { order, unusual }) => {
  const ranked = order
    .filter((i) => unusual[i])
    .sort((a, b) => (unusual[b] ?? 0) - (unusual[a] ?? 0));
  return ranked.slice(0, Math.min(MOST_UNUSUAL, Math.ceil(order.length / 10)));
});

/** @type {(data: Data, book: Book, state: State) => Choice} */
export function choiceOf(data, book, state) {
  /** @type {Map<string, Uint8Array>} */
  const masks = new Map();
  const terms = termsOf(state.query);
  if (terms.length) masks.set("search", searched(data, state.query));
  if (state.loop.length) masks.set("loop", lassoed(data, JSON.stringify(state.loop)));
  const passages = chosenPassages(data, book, state);
  const subset = inSubset(data, book, state.subset);
  const subjects = [passages && withPassages(data, passages), inTopic(data, book, state)];
  if (subset) masks.set("subset", subset);
  if (subjects.some(Boolean)) masks.set(SUBJECT, common(subjects) ?? new Uint8Array());
  for (const column of new Set(state.values.map(([position]) => position))) {
    const groups = new Set(
      state.values.filter((pair) => pair[0] === column).map((pair) => pair[1]),
    );
    const { codes } = groupingOf(data, data.columns[column]);
    masks.set(
      `column ${column}`,
      marked(data, (i) => groups.has(codes[i])),
    );
  }
  const mask = maskWithout(masks, "");
  const units = mask ? data.order.filter((i) => mask[i]) : [...data.order.keys()];
  return { mask, masks, passages, terms, units, key: filterKey(state) };
}

/** @param {State} state */
export const filterKey = (state) =>
  JSON.stringify(Object.keys(NO_FILTERS).map((name) => state[/** @type {keyof State} */ (name)]));

/** @type {(masks: (Uint8Array | null)[]) => Uint8Array | null} */
const common = (masks) =>
  masks.reduce((a, b) => (a && b ? a.map((mark, i) => mark & b[i]) : (a ?? b)), null);

/** What all filters but one leave. @type {(masks: Map<string, Uint8Array>, name: string) => Uint8Array | null} */
export const maskWithout = (masks, name) =>
  common([...masks].filter(([key]) => key !== name).map(([, mask]) => mask));

/** @type {(book: Book, state: State) => Group | undefined} */
export const chosenGroup = (book, state) =>
  themeOrParent(book, state.theme) ?? withId(book.topics, state.topic);

/** @type {(book: Book, key: string) => Book["subsets"][string] | undefined} */
export const subsetOf = (book, key) =>
  Object.hasOwn(book.subsets, key) ? book.subsets[key] : undefined;

/** Chooses a subject in the place of the last. @type {(scene: Scene, subject: Partial<State>) => void} */
export function chooseSubject({ go }, subject) {
  go({ ...NO_SUBJECT, ...subject, opened: [], showsPanel: true });
}

/** A table counts within a subset of the texts, so a choice in it keeps that. @param {Scene} scene */
export const tableSubset = ({ choice, state }) => (choice.masks.has("subset") ? state.subset : "");

/** @type {(scene: Scene, group: Group, opinion?: string) => void} */
export function chooseGroup(scene, group, opinion = "") {
  const kind = group.kind === "topic" ? "topic" : "theme";
  chooseSubject(scene, { [kind]: group.id, opinion, subset: tableSubset(scene) });
}

/** Chooses a subset, within all the other filters. @type {(scene: Scene, subset: string) => void} */
export function chooseSubset({ go }, subset) {
  go({ subset, opened: [], showsPanel: true });
}

/** What the filters leave, without any subset. @type {(scene: Scene) => Uint8Array | null} */
export const maskForSubsets = ({ data, book, state, choice }) =>
  state.subset ? choiceOf(data, book, { ...state, subset: "" }).mask : choice.mask;

/** Shows just the texts that a number of the report counts. @type {(scene: Scene, filters: Partial<Filters>) => void} */
export function chooseOnly(scene, filters) {
  chooseSubject(scene, { ...NO_FILTERS, ...filters });
}

/** @type {(scene: Scene, column: number, group: number) => void} */
export function chooseValue({ go, state }, column, group) {
  const isChosen = state.values.some((pair) => pair[0] === column && pair[1] === group);
  if (!isChosen) go({ values: [...state.values, [column, group]], opened: [] });
}

/** @type {(data: Data, test: (unit: number) => boolean) => Uint8Array} */
function marked(data, test) {
  const mask = new Uint8Array(data.units.length);
  for (let i = 0; i < mask.length; i++) mask[i] = test(i) ? 1 : 0;
  return mask;
}

/** @type {(length: number, positions: number[]) => Uint8Array} */
function maskOf(length, positions) {
  const mask = new Uint8Array(length);
  for (const position of positions) mask[position] = 1;
  return mask;
}

/** One passage must have the theme, the opinion and the key point. @type {(data: Data, book: Book, state: State) => Uint8Array | null} */
function chosenPassages({ unitOf }, book, state) {
  const [theme, subset] = [themeOrParent(book, state.theme), subsetOf(book, state.subset)];
  const opinion = book.opinionNames.indexOf(state.opinion);
  const ofTheme =
    theme && (opinion < 0 ? theme.passages : passagesWith(book, theme, state.opinion));
  return common([
    ofTheme ? maskOf(unitOf.length, ofTheme) : null,
    subset?.isOfPassages ? maskOf(unitOf.length, subset.members) : null,
    theme || opinion < 0 ? null : Uint8Array.from(book.opinions, (own) => Number(own === opinion)),
  ]);
}

/** @type {(data: Data, passages: Uint8Array) => Uint8Array} */
function withPassages({ units, unitOf }, passages) {
  const mask = new Uint8Array(units.length);
  for (let i = 0; i < passages.length; i++) mask[unitOf[i]] |= passages[i];
  return mask;
}

/** @type {(data: Data, book: Book, state: State) => Uint8Array | null} */
function inTopic(data, book, { topic, detail }) {
  if (topic === NO_TOPIC || withId(book.topics, topic))
    return marked(data, (i) => data.topicOf[i] === Number(topic));
  return detail ? marked(data, (i) => data.details[i] === Number(detail)) : null;
}

/** @type {(data: Data, book: Book, key: string) => Uint8Array | null} */
function inSubset(data, book, key) {
  const [subset, copies] = [subsetOf(book, key), key.match(/^copies (\d+)$/)];
  if (key === "unusual") return maskOf(data.units.length, unusualUnits(data));
  if (copies) return marked(data, (i) => data.duplicates[data.owner[i]] === Number(copies[1]));
  if (!subset || subset.isOfPassages) return null;
  const texts = maskOf(data.texts.length, subset.members);
  return marked(data, (i) => texts[data.owner[i]] === 1);
}

/** A ray from a point inside a loop crosses it an odd number of times. @type {(data: Data, loop: number[]) => Uint8Array} */
export function insideLoop({ x, y }, loop) {
  const odd = new Uint8Array(x.length);
  for (let corner = 0; corner < loop.length; corner += 2) {
    const [x0, y0] = loop.slice(corner - 2 < 0 ? -2 : corner - 2);
    const [x1, y1] = loop.slice(corner);
    const slope = (x1 - x0) / (y1 - y0);
    for (let i = 0; i < x.length; i++) {
      if (y0 > y[i] !== y1 > y[i] && x[i] < x0 + slope * (y[i] - y0)) odd[i] ^= 1;
    }
  }
  return odd;
}
