// The screen on which key points are reworded, merged, hidden or made themes, and the button that
// swaps a quote.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { KeyPoint } from "../../reports/page/types.js" */
/** @import { BenchScene } from "./types.js" */
import { chooseOnly, subsetOf } from "../../reports/page/choice.js";
import { button, clip, el, paged, toast } from "../../reports/page/dom.js";
import { keyPointButton, keyPointsByKind } from "../../reports/page/lists.js";
import { editDialog, field, menuOf, textInput } from "./forms.js";
import { sendEdit } from "./server.js";

/** @type {(scene: BenchScene) => Child[]} */
export function keyPointsScreen(scene) {
  const { withdrawn } = scene.book.bench;
  const item = (/** @type {KeyPoint} */ one) =>
    el(
      "div",
      { className: "editable" },
      keyPointButton(one, () => chooseOnly(scene, one.choice)),
      keyPointTools(scene, one),
    );
  return [
    el("h2", {}, "Shape the key points"),
    el("p", {}, "Each is one thing that many people say. Press one to read its texts."),
    ...keyPointsByKind(scene.book, "shape", item),
    withdrawn.length > 0 && el("h3", {}, "Hidden or merged"),
    withdrawn.length > 0 && paged("withdrawn", withdrawn, withdrawnItem, 10),
  ];
}

/** @type {(keyPoint: Pick<KeyPoint, "number" | "wording">, label: string, action: () => unknown) => HTMLElement} */
function keyPointTool({ number, wording }, label, action) {
  const node = button(`${label} key point ${number}`, action, "", label);
  node.setAttribute("aria-label", `${label}: ${wording}`);
  return node;
}

/** @type {(scene: BenchScene, keyPoint: KeyPoint) => HTMLElement} */
function keyPointTools(scene, keyPoint) {
  const others = scene.book.keyPoints.filter(
    (one) => one.kind === keyPoint.kind && one !== keyPoint,
  );
  const hide = async () => {
    if (await sendEdit({ type: "hide", number: keyPoint.number }))
      toast(`Hid “${keyPoint.wording}”. Undo brings it back.`);
  };
  return el(
    "div",
    { className: "tools" },
    keyPointTool(keyPoint, "Reword", () => rewordDialog(keyPoint)),
    others.length > 0 &&
      keyPointTool(keyPoint, "Merge", () => mergeKeyPointDialog(keyPoint, others)),
    keyPointTool(keyPoint, "Hide", hide),
    keyPointTool(keyPoint, "Make a theme", () => themeOfKeyPointDialog(scene, keyPoint)),
  );
}

/** @param {Pick<KeyPoint, "number" | "wording">} keyPoint */
function withdrawnItem(keyPoint) {
  const show = () => sendEdit({ type: "hide", number: keyPoint.number, is_hidden: false });
  return el(
    "div",
    { className: "editable" },
    el("span", { dir: "auto" }, `“${keyPoint.wording}”`),
    el("div", { className: "tools" }, keyPointTool(keyPoint, "Bring back", show)),
  );
}

/** @param {KeyPoint} keyPoint */
function rewordDialog({ number, wording }) {
  editDialog(
    "Reword this key point",
    "Save",
    ({ text }) => ({ type: "reword", number, wording: text("wording") }),
    field("Wording", textInput("wording", wording, { required: true }), "It changes no count."),
  );
}

/** @type {(keyPoint: KeyPoint, others: KeyPoint[]) => void} */
function mergeKeyPointDialog({ number, wording, theme }, others) {
  const nearFirst = [...others].sort(
    (a, b) => Number(b.theme === theme) - Number(a.theme === theme),
  );
  const options = nearFirst.map((one) => [String(one.number), one.wording]);
  editDialog(
    `Merge “${wording}”`,
    "Merge",
    ({ text }) => ({ type: "merge key points", number, into: Number(text("into")) }),
    field(
      "Into",
      menuOf("into", options),
      "That one keeps its wording, and has the texts of both.",
    ),
  );
}

/** @type {(scene: BenchScene, keyPoint: KeyPoint) => void} */
function themeOfKeyPointDialog({ book }, { wording, choice }) {
  const passages = subsetOf(book, choice.subset)?.members ?? [];
  editDialog(
    `Make a theme of “${wording}”`,
    "Make the theme",
    ({ text }) => ({ type: "add", name: text("name"), passages }),
    field(
      "Name",
      textInput("name", wording, { required: true }),
      "Its texts will have the theme, and so will others like them.",
    ),
  ).then((isMade) => isMade && toast("The theme is made. It is in the report and under Themes."));
}

/** @param {string} quote */
export function swapButton(quote) {
  const swap = async () => {
    if (await sendEdit({ type: "swap", quote })) toast("That quote will be in no report.");
  };
  const node = button(`swap ${quote}`, swap, "correct", "Swap");
  node.setAttribute("aria-label", `Swap the quote: ${clip(quote, 60)}`);
  return node;
}
