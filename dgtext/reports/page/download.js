// The chosen texts as CSV, by the rules of dgtext's own tables.

/** @import { Scene } from "./types.js" */
import { opinionsOf, realThemes, themeOrParent, themesOf } from "./book.js";
import { passagesOf, passageText, placeIn } from "./data.js";
import { el } from "./dom.js";
import { filterChips } from "./strips.js";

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

/** Such as "reviews - Food - complaint.csv". @param {Scene} scene */
function fileName(scene) {
  const filters = filterChips(scene).map(({ label }) => label);
  const parts = [
    scene.data.title.replace(/(\.\w{2,7})+$/, ""),
    ...(filters.length ? filters : ["all texts"]),
  ];
  const words = parts.map((part) => part.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim());
  return `${[...words.filter(Boolean).join(" - ")].slice(0, 120).join("")}.csv`;
}

/** A chosen theme and opinion take the place of a unit's strongest. @param {Scene} scene */
export function downloadChoice(scene) {
  const { data, book, state, choice } = scene;
  const [{ byTopic, byTheme }, { owner }] = [book, data];
  const theme = themeOrParent(book, state.theme);
  const number = theme && realThemes(book).indexOf(theme);
  const chosen = (/** @type {number} */ unit) =>
    passagesOf(data, unit).filter((i) => choice.passages?.[i] ?? true);
  /** @type {(unit: number) => string} */
  const opinions = (unit) => {
    if (!choice.passages) return book.opinionNames[book.unitOpinions[unit]];
    const own = chosen(unit).flatMap((i) =>
      theme ? opinionsOf(book, theme, i) : book.opinionNames[book.opinions[i]],
    );
    return own.includes(state.opinion) ? state.opinion : [...new Set(own)].join("; ");
  };
  /** @type {(unit: number) => string} */
  const themes = (unit) => {
    const own = passagesOf(data, unit).flatMap((i) => themesOf(book, i));
    return [...new Set(own.map(({ name }) => name))].join("; ");
  };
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
    ["theme", (i) => number ?? book.strongest[i]],
    ["theme_name", (i) => theme?.name ?? byTheme.names[byTheme.codes[i]]],
    ["confidence", (i) => data.confidence[i]],
  );
  if (choice.passages)
    columns.push([
      "passage",
      (i) =>
        chosen(i)
          .map((at) => passageText(data, at))
          .join(" … "),
    ]);
  else if (data.cut) columns.push(["passage", (i) => data.units[i]]);
  if (book.opinionNames.length) columns.push(["opinion", opinions]);
  columns.push(["themes", themes]);
  const units = [...choice.units].sort((a, b) => a - b);
  const rows = units.map((i) => columns.map(([, read]) => read(i)));
  save(fileName(scene), [columns.map(([name]) => name), ...rows]);
}
