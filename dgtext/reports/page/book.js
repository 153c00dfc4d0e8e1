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
    passages: [],
    topics: [],
  }));
  /** @type {Group[]} */
  const themes = coding.themes.map((theme, index) => ({
    ...theme,
    kind: "theme",
    index,
    topics: topics.filter((_, i) => coding.topics[i].theme === (index === none ? -1 : index)),
  }));
  const indices = new Map(coding.topics.map(({ number }, index) => [number, index]));
  const topicCodes = Int32Array.from(data.topicOf, (topic) => indices.get(topic) ?? topics.length);
  const themeCodes = Int32Array.from(coding.strongest, (theme) => (theme < 0 ? none : theme));
  return {
    ...coding,
    themes,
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
