// The topics and themes after the reader's edits. The rules are those of a codebook in Python.

/** @import { Book, Data, Edit, Group, Grouping, Row, Spot } from "./types.js" */
import { GREY, mixed } from "./data.js";
import { remembering } from "./dom.js";

const NOISE = "Noise";
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let code = byte;
  for (let bit = 0; bit < 8; bit++) code = (code >>> 1) ^ (code & 1 ? 0xedb88320 : 0);
  return code;
});

/** Each passage's CRC-32, by which a codebook names it. */
export const passageCodes = remembering((/** @type {Data} */ data) => {
  const encoder = new TextEncoder();
  return data.passages.map((passage) => {
    const bytes = encoder.encode(passage.replace(/\p{Cs}/gu, "?"));
    return ~bytes.reduce((code, byte) => CRC_TABLE[(code ^ byte) & 255] ^ (code >>> 8), ~0) >>> 0;
  });
});

/**
 * The spelling of a name among the `known` ones, if it differs only in letter case or spaces.
 * @type {(typed: string, known: string[]) => string}
 */
export function usualSpelling(typed, known) {
  const tidy = (/** @type {string} */ name) => name.trim().replace(/\s+/g, " ");
  const key = (/** @type {string} */ name) => tidy(name).normalize("NFKC").toUpperCase();
  return known.find((name) => key(name) === key(typed)) ?? tidy(typed);
}

/** @type {(data: Data, edits: Edit[]) => Book} */
export function bookOf(data, edits) {
  const rows = data.codebook.map((row) => ({ ...row }));
  const found = Int32Array.from(data.found);
  for (const edit of edits) {
    if (edit.type === "make") rows.push(madeRow(data, rows, found, edit));
    else applyEdit(rows, edit);
    const inUse = new Set(rows.filter((row) => !row.isAside).map((row) => row.theme));
    const noise = inUse.has(NOISE) ? `${NOISE} (2)` : NOISE;
    for (const row of rows) if (row.isAside && inUse.has(row.theme)) row.theme = noise;
  }
  const sizes = new Map(rows.map((row) => [row.topic, 0]));
  for (const topic of found) sizes.set(topic, (sizes.get(topic) ?? 0) + 1);
  const topics = groupsOf("topic", rows, sizes, []);
  const themes = groupsOf("theme", rows, sizes, themeOrder(data, rows));
  for (const theme of themes) theme.topics = topics.filter((t) => t.rows[0].theme === theme.name);
  const hues = themeHues(data, themes);
  const shades = topics.map(() => GREY);
  for (const theme of themes) {
    theme.topics.forEach((topic, i) => {
      const step = data.lightenings[i % data.lightenings.length];
      shades[topic.index] = mixed(
        hues[theme.index],
        step > 0 ? "#ffffff" : "#000000",
        Math.abs(step),
      );
    });
  }
  const byTopic = grouping("topic", topics, shades, found);
  return { rows, found, topics, themes, byTopic, byTheme: grouping("theme", themes, hues, found) };
}

/** @type {(book: Book, topic: number) => Group | undefined} */
export const topicNumbered = (book, topic) =>
  book.topics.find(({ rows }) => rows.some((row) => row.topic === topic));

/** @type {(rows: Row[], edit: Exclude<Edit, {type: "make"}>) => void} */
function applyEdit(rows, edit) {
  if (edit.type === "theme") {
    for (const row of rows) if (row.theme === edit.theme) row.theme = edit.name;
    return;
  }
  const name = rows.find((row) => row.topic === edit.topic)?.name;
  const edited = rows.filter((row) => row.name === name);
  const namesake = edit.type === "name" && rows.find((row) => row.name === edit.name);
  const isAlone = rows.every((row) => (row.theme === name) === (row.name === name));
  for (const row of edited) {
    if (edit.type === "move") Object.assign(row, { theme: edit.theme, isAside: false });
    else if (edit.type === "noise")
      Object.assign(row, { isAside: edit.isAside, theme: edit.isAside ? NOISE : name });
    else if (namesake)
      Object.assign(row, { name: edit.name, theme: namesake.theme, isAside: namesake.isAside });
    else Object.assign(row, { name: edit.name, theme: isAlone ? edit.name : row.theme });
  }
}

/**
 * Moves the chosen passages to a new row in `found`, and returns that row.
 * @type {(data: Data, rows: Row[], found: Int32Array, edit: Extract<Edit, {type: "make"}>) => Row}
 */
function madeRow(data, rows, found, { name, codes, examples }) {
  const topic = Math.max(...rows.map((row) => row.topic)) + 1;
  const chosen = new Set(codes);
  const members = [...found.keys()].filter((i) => chosen.has(passageCodes(data)[i]));
  for (const passage of members) found[passage] = topic;
  const middle = (/** @type {number[]} */ values) =>
    members.map((i) => values[i]).sort((a, b) => a - b)[members.length >> 1] ?? 0;
  /** @type {Spot} */
  const spot = [middle(data.x), middle(data.y), 0];
  return {
    topic,
    name,
    theme: name,
    isAside: false,
    phrases: [],
    examples,
    codes,
    spot,
    isNew: true,
  };
}

/** A theme with a new name stands where its topics came from. @type {(data: Data, rows: Row[]) => string[]} */
function themeOrder(data, rows) {
  const names = [...new Set(rows.map((row) => row.theme))];
  const rank = (/** @type {string} */ name) => {
    const before = data.codebook.filter(
      (old, i) => rows[i].theme === name && !names.includes(old.theme),
    );
    const place = data.themeNames.indexOf(data.themeNames.includes(name) ? name : before[0]?.theme);
    return place < 0 ? data.themeNames.length : place;
  };
  const ranks = new Map(names.map((name) => [name, rank(name)]));
  return names.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}

/** @type {(kind: Group["kind"], rows: Row[], sizes: Map<number, number>, order: string[]) => Group[]} */
function groupsOf(kind, rows, sizes, order) {
  /** @type {Map<string, Row[]>} */
  const parts = new Map(order.map((name) => [name, []]));
  for (const row of rows) {
    const name = kind === "topic" ? row.name : row.theme;
    parts.set(name, [...(parts.get(name) ?? []), row]);
  }
  return [...parts].map(([name, members], index) => ({
    kind,
    index,
    number: kind === "topic" ? members[0].topic : index,
    name,
    isAside: members.every((row) => row.isAside),
    rows: members,
    spot: commonSpot(members, sizes),
    topics: [],
  }));
}

/** Where most of some rows' passages lie. @type {(rows: Row[], sizes: Map<number, number>) => Spot} */
function commonSpot(rows, sizes) {
  const crowds = rows.flatMap(({ spot: [x, y, radius], topic }) =>
    x === null || !sizes.get(topic) ? [] : [{ x, y, radius, size: sizes.get(topic) ?? 0 }],
  );
  if (!crowds.length) return [null, null, null];
  const largest = crowds.reduce((a, b) => (b.size > a.size ? b : a));
  const area = crowds.reduce((sum, { radius }) => sum + radius ** 2, 0);
  // A topic that was moved here from afar must not draw the name away from the rest.
  const near = crowds.filter(({ x, y }) => (x - largest.x) ** 2 + (y - largest.y) ** 2 <= 9 * area);
  const total = near.reduce((sum, { size }) => sum + size, 0);
  const mean = (/** @type {"x" | "y"} */ axis) =>
    near.reduce((sum, crowd) => sum + crowd[axis] * crowd.size, 0) / total;
  const [x, y] = [mean("x"), mean("y")];
  return [
    x,
    y,
    Math.max(...near.map((crowd) => Math.hypot(crowd.x - x, crowd.y - y) + crowd.radius)),
  ];
}

/** A theme keeps its colour under a new name. @type {(data: Data, themes: Group[]) => string[]} */
function themeHues(data, themes) {
  const spare = [
    ...data.palette.filter((colour) => !data.themeColours.includes(colour)),
    ...data.palette,
  ];
  const names = themes.map(({ name }) => name);
  return themes.map(({ name, rows, isAside }, i) => {
    const before = data.codebook.find(({ topic }) => topic === rows[0].topic)?.theme ?? "";
    const source = data.themeNames.includes(name) || names.includes(before) ? name : before;
    const kept = data.themeColours[data.themeNames.indexOf(source)];
    return isAside
      ? "#7d8694"
      : data.palette.includes(kept)
        ? kept
        : (spare.shift() ?? data.palette[i % data.palette.length]);
  });
}

/** @type {(name: string, groups: Group[], colours: string[], found: Int32Array) => Grouping} */
function grouping(name, groups, colours, found) {
  /** @type {number[]} */
  const indices = [];
  for (const { rows, index } of groups) for (const { topic } of rows) indices[topic] = index;
  return {
    name,
    names: [...groups.map((group) => group.name), `No ${name}`],
    colours: [...colours, GREY],
    codes: found.map((topic) => (topic < 0 ? groups.length : indices[topic])),
  };
}
