// The chosen texts as CSV, by the rules of dgtext's own tables.

/** @import { Scene } from "./types.js" */
import { placeIn } from "./data.js";
import { el } from "./dom.js";

const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const INNER_FORMULA = /[;\t\r\n](?=[ "]*([=@]|[-+]([-+ ]{0,9}[\d.]|[^;\t\r\n(|!]*[(|!])))/g;
const PLAIN_NUMBER = /^[-+](\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?$/;

/** @param {unknown} value */
function csvCell(value) {
  const text = String(value ?? "");
  const mark = FORMULA.test(text) && !PLAIN_NUMBER.test(text) ? "'" : "";
  const safe = mark + text.replace(INNER_FORMULA, "$&'");
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @type {(name: string, rows: unknown[][]) => void} */
function save(name, rows) {
  const lines = rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  // Without the first mark, Excel does not read UTF-8.
  const file = new Blob(["\ufeff", lines.join("")], { type: "text/csv" });
  const link = el("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Scene} scene */
export function downloadChoice({ data, book, choice }) {
  const { byTopic, byTheme } = book;
  const { owner } = data;
  /** @type {[string, (unit: number) => unknown][]} */
  const columns = [["row", (i) => data.numbers[owner[i]]]];
  for (const column of data.columns)
    columns.push([column.name, (i) => column.cells[placeIn(data, column, i)]]);
  columns.push(
    ["text", (i) => data.texts[owner[i]]],
    ["x", (i) => data.x[i]],
    ["y", (i) => data.y[i]],
    ["topic", (i) => data.topicOf[i]],
    ["topic_name", (i) => byTopic.names[byTopic.codes[i]]],
    ["unusual", (i) => data.unusual[i]],
    ["duplicate_group", (i) => data.duplicates[owner[i]]],
    ["theme", (i) => book.strongest[i]],
    ["theme_name", (i) => byTheme.names[byTheme.codes[i]]],
    ["confidence", (i) => data.confidence[i]],
  );
  if (data.cut) columns.push(["passage", (i) => data.units[i]]);
  if (book.opinionNames.length)
    columns.push(["opinion", (i) => book.opinionNames[book.unitOpinions[i]]]);
  const units = [...choice.units].sort((a, b) => a - b);
  const rows = units.map((i) => columns.map(([, read]) => read(i)));
  save("selection.csv", [columns.map(([name]) => name), ...rows]);
}
