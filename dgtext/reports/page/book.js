// The themes and the topics, in the form that the rest of the page looks them up in.

/** @import { Book, Coding, Data, Group, Grouping } from "./types.js" */
import { GREY } from "./data.js";

export const NO_TOPIC = "-1";

/** @type {(data: Data, coding: Coding) => Book} */
export function bookOf(data, coding) {
  const none = coding.themes.length - 1;
  /** @type {Group[]} */
  const topics = coding.topics.map((topic, index) => ({
    ...topic,
    kind: "topic",
    index,
    id: String(topic.number),
    spot: data.topicSpots[topic.number],
    parent: "",
    passages: [],
    said: {},
    topics: [],
  }));
  /** @type {Group[]} */
  const themes = coding.themes.map((theme, index) => ({
    ...theme,
    kind: "theme",
    index,
    topics: topics.filter((_, i) => coding.topics[i].theme === (index === none ? -1 : index)),
  }));
  /** @type {Group[]} */
  const parents = coding.parents.map((parent, index) => ({
    ...parent,
    kind: "parent",
    index,
    spot: [null, null, null],
    topics: [],
  }));
  const indices = new Map(coding.topics.map(({ number }, index) => [number, index]));
  const topicCodes = Int32Array.from(data.topicOf, (topic) => indices.get(topic) ?? topics.length);
  const themeCodes = Int32Array.from(coding.strongest, (theme) => (theme < 0 ? none : theme));
  return {
    ...coding,
    themes,
    parents,
    topics,
    byTopic: grouping("topic", [...topics, { name: "No topic", colour: GREY }], topicCodes),
    byTheme: grouping("theme", themes, themeCodes),
  };
}

/** @type {(name: string, groups: {name: string, colour: string}[], codes: Int32Array) => Grouping} */
const grouping = (name, groups, codes) => ({
  name,
  names: groups.map((group) => group.name),
  colours: groups.map((group) => group.colour),
  codes,
});

/** @type {(groups: Group[], id: string) => Group | undefined} */
export const withId = (groups, id) => groups.find((group) => group.id === id);

/** @type {(book: Book, id: string) => Group | undefined} */
export const themeOrParent = (book, id) => withId(book.themes, id) ?? withId(book.parents, id);

/** A theme's opinions in one of its passages, by their names. @type {(book: Book, theme: Group, passage: number) => string[]} */
export const opinionsOf = (book, theme, passage) =>
  (theme.said[passage] ?? [book.opinions[passage]]).map((opinion) => book.opinionNames[opinion]);

/** @type {(book: Book, theme: Group, opinion: string) => number[]} */
export const passagesWith = (book, theme, opinion) =>
  theme.passages.filter((passage) => opinionsOf(book, theme, passage).includes(opinion));

/** The themes that a user has, without the texts that have none. @param {Book} book */
export const realThemes = (book) => book.themes.slice(0, -1);

/** @type {(book: Book, passage: number) => Group[]} */
export const themesOf = (book, passage) =>
  realThemes(book).filter(({ passages }) => hasSorted(passages, passage));

/** @type {(sorted: number[], value: number) => boolean} */
function hasSorted(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value;
}
