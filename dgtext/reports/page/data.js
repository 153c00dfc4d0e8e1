// The data that the page holds, and the colours of the user's columns.

/** @import { Column, Data, Grouping, Texts } from "./types.js" */

export const GREY = "#9aa3af";
const STRAY = "#d1495b"; // Dates far from the rest.
// From dark to light, so that the order shows without colour.
const RAMP = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#e6c619"];
/** @type {WeakMap<Column, Grouping>} */
const groupings = new WeakMap();

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** @type {(from: string, to: string, share: number) => string} */
export function mixed(from, to, share) {
  const ends = channels(to);
  const values = channels(from).map((value, i) => Math.round(value + (ends[i] - value) * share));
  return `#${values.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @type {(texts: Texts) => Data} */
export function dataOf(texts) {
  const dated = texts.columns.filter(({ kind }) => kind === "dates");
  const firstPassage = new Int32Array(texts.x.length + 1).fill(texts.unitOf.length);
  for (let i = texts.unitOf.length - 1; i >= 0; i--) firstPassage[texts.unitOf[i]] = i;
  return {
    ...texts,
    units: texts.cut ?? texts.texts,
    owner: Int32Array.from(texts.textOf),
    firstPassage,
    dates: dated.find(({ name }) => name === texts.date) ?? dated[0],
  };
}

/** @type {(data: Data, unit: number) => number[]} */
export const passagesOf = ({ firstPassage }, unit) =>
  Array.from(
    { length: firstPassage[unit + 1] - firstPassage[unit] },
    (_, i) => firstPassage[unit] + i,
  );

/** @type {(data: Data, passage: number) => string} */
export function passageText(data, passage) {
  const span = data.spans[passage];
  return typeof span === "string" ? span : data.units[data.unitOf[passage]].slice(...span);
}

/** The columns that can colour and filter. @param {Data} data */
export const groupedColumns = (data) => data.columns.filter(({ kind }) => kind !== "ids");

/** Where a column has a unit's cell. @type {(data: Data, column: Column, unit: number) => number} */
export const placeIn = (data, column, unit) => (column.isOfUnits ? unit : data.owner[unit]);

/** @type {(data: Data, column: Column) => Grouping} */
export function groupingOf(data, column) {
  const { name, groups, codes } = column;
  const grouping = groupings.get(column) ?? {
    name,
    names: [...groups, "(empty)"],
    colours: [...groups.map((_, group) => colourOf(data, column, group)), GREY],
    codes: data.owner.map((_, unit) => {
      const code = codes[placeIn(data, column, unit)];
      return code < 0 ? groups.length : code;
    }),
  };
  groupings.set(column, grouping);
  return grouping;
}

/** @type {(data: Data, column: Column, group: number) => string} */
function colourOf(data, column, group) {
  if (column.kind === "values") return data.palette[group % data.palette.length];
  if (group >= column.inOrder) return STRAY;
  const at = (group / Math.max(column.inOrder - 1, 1)) * (RAMP.length - 1);
  return mixed(RAMP[Math.floor(at)], RAMP[Math.ceil(at)], at % 1);
}

/** @type {(data: Data, unit: number) => number[]} */
export function similarTo(data, unit) {
  const count = data.near.length / data.units.length;
  return data.near.slice(unit * count, (unit + 1) * count).filter((other) => other >= 0);
}
