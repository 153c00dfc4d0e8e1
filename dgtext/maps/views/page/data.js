// The texts, and the ways to choose and group them. A row is a text's position in the page.

import { byId } from "./dom.js";

export const GREY = "#9aa3af";
const STRAY = "#d1495b"; // Dates far from the rest.
// From dark to light, so that the order shows without colour.
const RAMP = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#e6c619"];

export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

export async function load() {
  const packed = atob(byId("data").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = JSON.parse(await new Response(stream).text());
  data.all = data.texts.map((_, row) => row).sort((a, b) => data.typical[b] - data.typical[a]);
  data.byTopic = grouping(
    { name: "topic", kind: "values", groups: data.topicNames.slice(0, -1), codes: data.topics },
    data.topicNames.at(-1),
    (group) => data.topicColours[group],
  );
  data.themes = data.topics.map((topic) => data.topicThemes.at(topic));
  data.groupings = data.columns.map((column) =>
    grouping(column, "(empty)", (group) => {
      if (column.kind === "values") return data.palette[group % data.palette.length];
      return group < column.inOrder ? shade(group / Math.max(column.inOrder - 1, 1)) : STRAY;
    }),
  );
  return data;
}

// The rows that are in no group make the last one.
function grouping({ name, kind, groups, codes, inOrder }, rest, colour) {
  return {
    name,
    kind,
    inOrder,
    names: [...groups, rest],
    colours: [...groups.map((_, group) => colour(group)), GREY],
    codes: Int32Array.from(codes, (code) => (code < 0 ? groups.length : code)),
  };
}

function shade(share) {
  const at = share * (RAMP.length - 1);
  const [low, high] = [Math.floor(at), Math.ceil(at)].map((i) => channels(RAMP[i]));
  const mixed = low.map((value, i) => Math.round(value + (high[i] - value) * (at % 1)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

export function sizes(groups, rows) {
  const found = groups.names.map(() => 0);
  for (const row of rows) found[groups.codes[row]]++;
  return found;
}

// A text matches if it holds every word, or "quoted phrase", in any letter case.
export function search(data, query) {
  const terms = [...query.matchAll(/"([^"]*[^\s"][^"]*)"|\S+/g)].map(([whole, phrase]) =>
    (phrase ?? whole)
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/['’]/g, "['’]")
      .replace(/\s+/g, "\\s+"),
  );
  const tests = terms.map((term) => new RegExp(term, "iu"));
  const rows = data.all.filter((row) => tests.every((test) => test.test(data.texts[row])));
  return { rows, pattern: new RegExp(`(${terms.join("|")})`, "iu") };
}

// Each group of near-duplicates, largest first.
export function duplicateGroups(data) {
  const groups = data.duplicateSizes.map((size) => ({ size, rows: [] }));
  for (const row of data.all) groups[data.duplicates[row]]?.rows.push(row);
  return groups.filter((group) => group.rows.length);
}
