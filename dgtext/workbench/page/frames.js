// The ways in which a team's own themes come in: as a pasted list, or as a file.

/** @import { Child } from "../../reports/page/dom.js" */
import { clip, el, fill, note, soft } from "../../reports/page/dom.js";
import { editDialog, field, formDialog, menuOf, textInput, tick } from "./forms.js";
import { post, trying } from "./server.js";
import { upload } from "./start.js";

/** @typedef {{themes: {name: string, parent: string, description: string, isNew: boolean}[], others: string[], notes: string[]}} Pasted */

const FILE_KINDS = [
  ["frame", "A code frame: themes, with any parents and numbers"],
  ["coded", "Texts that people have coded"],
  ["codebook", "A codebook that dgtext wrote"],
];
const REPLACES = "Delete the themes that it does not have";

export function pasteDialog() {
  const list = el("textarea", {
    name: "list",
    rows: 6,
    required: true,
    dir: "auto",
    placeholder: "Staff\nPrice: value for money, fees\nFacilities > Cafe",
  });
  const preview = el("div", { id: "preview", role: "status" });
  const replaces = tick("replaces", REPLACES);
  const showPreview = async () => {
    const lines = list.value;
    await trying(async () => {
      const pasted = lines.trim() ? await post("preview", { lines }) : null;
      const isReplacing = Boolean(replaces.querySelector(":checked"));
      if (lines === list.value) fill(preview, pasted ? pastedView(pasted, isReplacing) : []);
    });
  };
  list.oninput = replaces.onchange = showPreview;
  editDialog(
    "Paste a list of themes",
    "Use the list",
    ({ text }) => ({ type: "paste", lines: text("list"), replaces: Boolean(text("replaces")) }),
    field(
      "One theme on each line",
      list,
      "A description may follow a colon. Or paste a spreadsheet's cells, with their titles.",
    ),
    replaces,
    preview,
  );
}

/** @type {(pasted: Pasted, isReplacing: boolean) => Child[]} */
function pastedView({ themes, others, notes }, isReplacing) {
  const items = themes.map(({ name, parent, description, isNew }) =>
    el(
      "li",
      {},
      el("span", { className: "tag" }, isNew ? "new" : description || parent ? "changed" : "kept"),
      " ",
      parent && soft(`${parent} > `),
      el("b", { dir: "auto" }, name),
      description && soft(` ${clip(description, 120)}`),
    ),
  );
  return [
    ...notes.map((line) => el("p", { className: "warning" }, line)),
    el("ul", {}, ...items),
    others.length > 0 &&
      note(`${isReplacing ? "To be deleted" : "These stay too"}: ${others.join(", ")}.`),
  ];
}

export function fileDialog() {
  const input = el("input", {
    type: "file",
    accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods",
    required: true,
  });
  const [kind, replaces] = [menuOf("kind", FILE_KINDS), tick("replaces", REPLACES, true)];
  const box = /** @type {HTMLInputElement} */ (replaces.querySelector("input"));
  kind.onchange = () => {
    replaces.hidden = kind.value === "codebook";
    box.checked = kind.value === "frame";
  };
  formDialog(
    "Load a file",
    "Load",
    async ({ text }) => {
      await upload(input.files?.[0], {
        kind: text("kind"),
        sheet: text("sheet"),
        replaces: String(box.checked),
      });
      return true;
    },
    field("It is", kind, "Load the frame before texts that are coded by its numbers."),
    field("File", input),
    field(
      "Sheet",
      textInput("sheet"),
      "Of a workbook. If you name none, each coded sheet is one coder's.",
    ),
    replaces,
  );
}
