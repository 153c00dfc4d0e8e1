// The way in: a file is dropped, its columns are confirmed, and the work is watched.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Draft, Editable, Preview, Progress, Status } from "./types.js" */
import { barChart } from "../../reports/page/charts.js";
import { actions, button, byId, counted, el, note, number, toast } from "../../reports/page/dom.js";
import { columnMenu, field, form, menuOf, submit, textInput, tick } from "./forms.js";
import { ask, command, link, trying } from "./server.js";

/** @param {File | undefined} file */
export async function upload(file, address = "upload") {
  const limit = Number(document.body.dataset.limit);
  if (!file) return;
  if (file.size > limit) return toast(`That is too large: the limit is ${number(limit)} bytes.`);
  toast(`Reading ${file.name}…`);
  const sent = await trying(() =>
    ask(`${address}?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file }),
  );
  if (sent) byId("toast").hidden = true;
  await trying(link.refresh);
}

/** A file may be dropped anywhere on the page. This shows that, and lets one be chosen. @type {(invitation: string, kinds: string) => HTMLElement} */
export function dropZone(invitation, kinds) {
  const input = el("input", { type: "file" });
  input.onchange = async () => {
    await upload(input.files?.[0]);
    input.value = "";
  };
  return el(
    "label",
    { className: "drop" },
    el("b", {}, invitation),
    el("span", { className: "as-button" }, "Choose a file"),
    note(kinds),
    input,
  );
}

/** @param {Status} status */
const messages = ({ problem, notices }) => [
  el("p", { className: "problem", role: "alert", hidden: !problem }, problem),
  ...notices.map((line) => note(line)),
];

/** @type {(status: Status) => Child[]} */
export function welcome(status) {
  const projects = status.projects.map(({ id, name }) =>
    button(`open ${id}`, () => command("open", { id }), "", name),
  );
  return [
    el("h1", {}, "What do your texts say?"),
    el(
      "p",
      {},
      "Give dgtext a file of reviews, answers or tickets. It finds their themes, counts the complaints, and says what costs most and what has changed.",
    ),
    ...messages(status),
    dropZone(
      "Drop a file here",
      "CSV, Excel, JSON, Parquet, plain text, or a dgtext project. It stays on this computer.",
    ),
    projects.length > 0 && el("h2", {}, "Or open a project"),
    actions(...projects),
    note(`Projects are kept in ${status.folder}.`),
  ];
}

/** `project` is the one that the file is to be added to. @type {(status: Status, file: Preview, project?: Editable) => Child[]} */
export function columnsView(status, file, project) {
  const cancel = button(
    "cancel",
    () => command("cancel"),
    "",
    project ? "Cancel" : "Choose another file",
  );
  return [
    el("h1", { dir: "auto" }, file.name),
    file.columns.length > 0 &&
      el(
        "p",
        {},
        `${counted(file.nRows, "row")}. Check that the columns below are the right ones.`,
      ),
    ...messages(status),
    file.columns.length ? firstRows(file) : actions(cancel),
    file.columns.length > 0 && choicesForm(file, cancel, project),
    readingOptions(file),
  ];
}

/** @param {Preview} file */
function firstRows({ columns, rows }) {
  const head = el(
    "tr",
    {},
    ...columns.map((name) => el("th", { scope: "col", dir: "auto" }, name)),
  );
  const body = rows.map((row) =>
    el("tr", {}, ...row.map((cell) => el("td", {}, el("div", { dir: "auto" }, cell)))),
  );
  return el(
    "div",
    { className: "wide first-rows", tabIndex: 0 },
    el("table", {}, el("thead", {}, head), el("tbody", {}, ...body)),
  );
}

/** @type {(file: Preview, cancel: HTMLElement, project?: Editable) => HTMLElement} */
function choicesForm({ columns, text, score, date }, cancel, project) {
  /** @type {(wanted: string | undefined) => string | undefined} */
  const inFile = (wanted) => columns.find((name) => name.toLowerCase() === wanted?.toLowerCase());
  /** @type {(role: string, proposed: string | null) => string | null} */
  const known = (role, proposed) =>
    project?.roles[role] ? (inFile(project.roles[role]) ?? null) : proposed;
  const [first, ...others] = (project?.textColumns ?? []).map(inFile);
  const lacking = [
    ...(project?.textColumns ?? []),
    project?.roles.score,
    project?.roles.date,
  ].filter((name) => name && !inFile(name));
  /** @type {(name: string, ticked?: unknown[]) => HTMLElement} */
  const ticks = (name, ticked = []) =>
    el(
      "div",
      { className: "toggles" },
      ...columns.map((column) => tick(name, column, ticked.includes(column), column)),
    );
  return form(
    ({ text: one, all }) =>
      command("start", {
        texts: [...new Set(all("texts"))],
        keep: all("keep"),
        passages: Boolean(one("passages")),
        ...Object.fromEntries(
          ["score", "date", "scale", "dateFormat", "language"].map((name) => [name, one(name)]),
        ),
      }),
    lacking.length > 0 &&
      note(
        `This file has no column ${lacking.map((name) => `“${name}”`).join(" or ")}, as the project has. Choose what stands for it.`,
      ),
    el(
      "div",
      { className: "fields" },
      field(
        "Texts",
        menuOf(
          "texts",
          columns.map((name) => [name, name]),
          first ?? text,
        ),
      ),
      field(
        "Score",
        columnMenu("score", columns, known("score", score)),
        "Such as stars. It shows what costs most.",
      ),
      field("Date", columnMenu("date", columns, known("date", date)), "It shows what has changed."),
    ),
    el(
      "details",
      { "data-key": "more", open: others.length > 0 },
      el("summary", {}, "More choices"),
      el(
        "div",
        { className: "fields" },
        !project &&
          field(
            "Language",
            textInput("language", "", { placeholder: "english" }),
            "Or several, as in en,es.",
          ),
        field(
          "Scale",
          textInput("scale"),
          "The score's words from worst to best, with commas; or nps.",
        ),
        field(
          "Date format",
          textInput("dateFormat"),
          "Such as %d/%m/%Y, if day and month could be either way.",
        ),
      ),
      el(
        "fieldset",
        {},
        el("legend", {}, "More columns of texts, such as other questions"),
        ticks("texts", others),
      ),
      !project &&
        el(
          "fieldset",
          {},
          el("legend", {}, "Other columns to show in the report, and to filter by"),
          ticks("keep"),
        ),
      !project && tick("passages", "Give each sentence its own point on the map"),
    ),
    actions(submit(project ? "Add to the project" : "Find the themes"), cancel),
  );
}

/** @param {Preview} file */
function readingOptions({ options, columns }) {
  /** @type {(label: string, name: string, hint: string) => HTMLElement} */
  const option = (label, name, hint) =>
    field(label, textInput(name, String(options[name] ?? "")), hint);
  const again = form(
    ({ text }) =>
      command("read", {
        sheet: text("sheet"),
        encoding: text("encoding"),
        separator: text("separator"),
        hasNoHeader: Boolean(text("hasNoHeader")),
      }),
    el(
      "div",
      { className: "fields" },
      option("Sheet", "sheet", "Of a workbook."),
      option("Encoding", "encoding", "Such as utf-8 or cp1252."),
      option("Separator", "separator", "One character, tab or none."),
    ),
    tick("hasNoHeader", "The first row is no header", Boolean(options.hasNoHeader)),
    actions(el("button", { type: "submit" }, "Read it again")),
  );
  return el(
    "details",
    { open: !columns.length },
    el("summary", {}, "Is the file read wrongly?"),
    again,
  );
}

/** @type {(job: Progress) => Child[]} */
export function progressView({ draft }) {
  return [
    el("h1", {}, "Reading the texts"),
    el("p", { id: "stage", role: "status" }),
    el("progress", { id: "progress", "aria-label": "Progress" }),
    actions(button("cancel", () => command("cancel"), "", "Cancel")),
    draft && draftView(draft),
  ];
}

/** @param {Progress} job */
export function showProgress({ stage, done, total }) {
  const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
  byId("stage").textContent = `${stage}…`;
  if (done < total) bar.value = done / total;
  else bar.removeAttribute("value");
}

/** @param {Draft} draft */
function draftView({ size, names, rows }) {
  const title = `A first draft, from a sample of ${counted(size, "text")}`;
  return el(
    "section",
    { id: "draft" },
    barChart({ title, series: ["Themes"], colours: ["#aab2be"], names, rows, diverges: false }),
    note("The themes and their shares will change once all the texts are read."),
  );
}
