// The screen on which each of a file's columns is given its role.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Editable, Preview, Status } from "./types.js" */
import { actions, button, counted, el, note, soft } from "../../reports/page/dom.js";
import { field, form, MISSING, menuOf, SCALE, submit, textInput, tick } from "./forms.js";
import { command } from "./server.js";
import { messages } from "./start.js";

const ROLES = [
  ["", "Not used"],
  ["texts", "Texts"],
  ["score", "Score"],
  ["date", "Date"],
  ["by", "Breakdown"],
  ["keep", "Show and filter"],
];
const SINGLE_ROLES = ["score", "date", "by"];

/** `project` is the one that the file is to be added to. @type {(status: Status, file: Preview, project?: Editable) => Child[]} */
export function columnsView(status, file, project) {
  const cancel = button(
    "cancel",
    () => command("cancel"),
    "",
    project ? "Cancel" : "Choose another file",
  );
  const hasColumns = file.columns.length > 0;
  return [
    el("h1", { dir: "auto" }, file.name),
    hasColumns &&
      el(
        "p",
        {},
        `${counted(file.nRows, "row")}. Say what each column is for. A score shows what costs most, a date what has changed, and a breakdown how its groups differ.`,
      ),
    ...messages(status),
    hasColumns ? choicesForm(file, cancel, project) : actions(cancel),
    readingOptions(file),
  ];
}

/** The role of each of a project's columns, by its name. @type {(project?: Editable) => [string, string][]} */
function projectRoles(project) {
  if (!project) return [];
  const texts = project.textColumns.map((name) => [name, "texts"]);
  const others = SINGLE_ROLES.map((role) => [project.roles[role], role]);
  return /** @type {[string, string][]} */ ([...texts, ...others].filter(([name]) => name));
}

/** A role that the project has goes by its column's name, and any other by the proposal. @type {(file: Preview, project?: Editable) => {roles: string[], lacking: string[]}} */
function firstRoles({ columns }, project) {
  const known = projectRoles(project);
  /** @type {(a: string, b: string) => boolean} */
  const isSame = (a, b) => a.toLowerCase() === b.toLowerCase();
  const roles = columns.map(({ name }) => known.find(([own]) => isSame(own, name))?.[1] ?? "");
  const isOpen = (/** @type {string} */ role) =>
    role === "texts" ? !roles.includes(role) : !known.some(([, own]) => own === role);
  const lacking = known
    .map(([name]) => name)
    .filter((own) => !columns.some(({ name }) => isSame(own, name)));
  return { roles: columns.map(({ role }, i) => roles[i] || (isOpen(role) ? role : "")), lacking };
}

/** Only one column can be the score, so choosing another frees the first. @type {(file: Preview, roles: string[]) => HTMLElement} */
function roleList({ columns }, roles) {
  const menus = columns.map((_, i) => menuOf(`role ${i}`, ROLES, roles[i]));
  const items = columns.map(({ name, values }, i) => {
    menus[i].setAttribute("aria-label", `Role of ${name}`);
    menus[i].onchange = () => {
      for (const other of SINGLE_ROLES.includes(menus[i].value) ? menus : [])
        if (other !== menus[i] && other.value === menus[i].value) other.value = "";
    };
    const about = el(
      "div",
      {},
      el("b", { dir: "auto" }, name),
      soft(values.join(" · ") || "(empty)"),
    );
    return el("li", {}, about, menus[i]);
  });
  return el("ul", { id: "roles" }, ...items);
}

/** @type {(file: Preview, cancel: HTMLElement, project?: Editable) => HTMLElement} */
function choicesForm(file, cancel, project) {
  const { roles, lacking } = firstRoles(file, project);
  return form(
    async ({ text }) => {
      const named = (/** @type {string} */ role) =>
        file.columns.filter((_, i) => text(`role ${i}`) === role).map(({ name }) => name);
      const isStarted = await command("start", {
        texts: named("texts"),
        keep: named("keep"),
        passages: Boolean(text("passages")),
        ...Object.fromEntries(SINGLE_ROLES.map((role) => [role, named(role)[0] ?? ""])),
        ...Object.fromEntries(
          ["scale", "missing", "dateFormat", "language"].map((name) => [name, text(name)]),
        ),
      });
      if (isStarted) scrollTo(0, 0);
    },
    !roles.includes("texts") &&
      el(
        "p",
        { className: "warning" },
        "No column seems to hold texts that people wrote. If one does, give it the role Texts.",
      ),
    lacking.length > 0 &&
      note(
        `This file has no column ${lacking.map((name) => `“${name}”`).join(" or ")}, as the project has. Choose what stands for it.`,
      ),
    roleList(file, roles),
    moreChoices(project),
    actions(submit(project ? "Add to the project" : "Find the themes"), cancel),
  );
}

/** @param {Editable} [project] */
function moreChoices(project) {
  return el(
    "details",
    { "data-key": "more" },
    el(
      "summary",
      {},
      project
        ? "How the score and the date are written"
        : "The language, and how the score and the date are written",
    ),
    el(
      "div",
      { className: "fields" },
      !project &&
        field(
          "Language",
          textInput("language", "", { placeholder: "english" }),
          "Or several, as in en,es.",
        ),
      field("Scale", textInput("scale"), SCALE),
      field("No answer", textInput("missing"), MISSING),
      field(
        "Date format",
        textInput("dateFormat"),
        "Such as %d/%m/%Y, if day and month could be either way.",
      ),
    ),
    !project && tick("passages", "Give each sentence its own point on the map"),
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
