// A selection as CSV, by the rules of dgtext's own tables.

import { el } from "./dom.js";

const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const INNER_FORMULA = /[;\t\r\n](?=[ "]*([=@]|[-+]([-+ ]{0,9}[\d.]|[^;\t\r\n(|!]*[(|!])))/g;
const PLAIN_NUMBER = /^[-+](\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?$/;

function cell(value) {
  const text = String(value ?? "");
  const mark = FORMULA.test(text) && !PLAIN_NUMBER.test(text) ? "'" : "";
  const safe = mark + text.replace(INNER_FORMULA, "$&'");
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function download(data, rows) {
  const columns = [
    ["row", (row) => data.rows[row] + 1],
    ...data.columns.map((column) => [column.name, (row) => column.cells[row]]),
    ["text", (row) => data.texts[row]],
    ["x", (row) => data.x[row]],
    ["y", (row) => data.y[row]],
    ["topic", (row) => data.topics[row]],
    ["topic_name", (row) => data.topicNames.at(data.topics[row])],
    ["unusual", (row) => data.unusual[row]],
    ["duplicate_group", (row) => data.duplicates[row]],
    [data.laterHeadings.theme, (row) => data.themes[row]],
    [data.laterHeadings.theme_name, (row) => data.themeNames.at(data.themes[row])],
    [data.laterHeadings.confidence, (row) => data.confidence[row]],
  ];
  const line = (value) => `${columns.map((column) => cell(value(column))).join(",")}\r\n`;
  const lines = [...rows].sort((a, b) => a - b).map((row) => line(([, read]) => read(row)));
  // Without the first mark, Excel does not read UTF-8.
  const file = new Blob(["\ufeff", line(([name]) => name), lines.join("")], { type: "text/csv" });
  const link = el("a", { href: URL.createObjectURL(file), download: "selection.csv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
