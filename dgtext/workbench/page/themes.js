// The screen on which the themes are shaped, and the button that makes one of the chosen texts.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Group, Scene } from "../../reports/page/types.js" */
/** @import { BenchScene } from "./types.js" */
import { realThemes } from "../../reports/page/book.js";
import { chooseOnly, chosenGroup, subsetOf } from "../../reports/page/choice.js";
import { passagesOf, passageText } from "../../reports/page/data.js";
import {
  actions,
  button,
  clip,
  counted,
  el,
  note,
  number,
  paged,
  soft,
  toast,
} from "../../reports/page/dom.js";
import { marker } from "../../reports/page/dots.js";
import { total } from "../../reports/page/figures.js";
import { holdsAny } from "../../reports/page/search.js";
import { NO_FILTERS } from "../../reports/page/state.js";
import { editDialog, field, form, menuOf, submit, textInput } from "./forms.js";
import { fileDialog, pasteDialog } from "./frames.js";
import { sendEdit } from "./server.js";

const KEYWORDS = "With commas between. A passage that has one of them, in any form, has the theme.";
// It is made once, so that what is being typed outlasts a new drawing of the screen.
const newName = textInput("name", "", {
  placeholder: "Such as Noise",
  required: true,
  "aria-label": "Name of a new theme",
});

/** @type {(scene: BenchScene) => Child[]} */
export function themesScreen(scene) {
  const { book } = scene;
  const add = async () => {
    const name = newName.value;
    if (!(await sendEdit({ type: "add", name }))) return;
    if (newName.value === name) newName.value = "";
    toast(`Added ${name}.`);
  };
  const bySize = [...book.parents, ...realThemes(book)].sort(
    (a, b) => Number(b.figures.size) - Number(a.figures.size),
  );
  /** @type {(parent: string, depth: number) => HTMLElement[]} */
  const itemsUnder = (parent, depth) =>
    bySize
      .filter((group) => group.parent === parent)
      .flatMap((group) => {
        const item = group.kind === "parent" ? parentItem(scene, group) : themeItem(scene, group);
        item.style.marginLeft = `${20 * depth}px`;
        return [item, ...itemsUnder(group.id, depth + 1)];
      });
  return [
    el("h2", {}, "Shape the themes"),
    el("p", {}, "Make these the subjects that you want to count. Press a name to read its texts."),
    form(
      add,
      actions(
        newName,
        submit("Add a theme"),
        button("paste", pasteDialog, "", "Paste a list"),
        button("load", fileDialog, "", "Load a frame or coded texts"),
      ),
    ),
    el("ul", { id: "themes" }, ...itemsUnder("", 0)),
    ...leftOver(scene),
    note(
      "To make a theme from a search, a topic or a lasso on the map, choose those texts, and press “Make a theme”.",
    ),
  ];
}

/** A parent follows from its themes, and so it has no tools. @type {(scene: BenchScene, parent: Group) => HTMLElement} */
function parentItem(scene, { id, name, figures: { size, share } }) {
  const label = el(
    "span",
    {},
    el("b", { dir: "auto" }, name),
    " ",
    el("span", { className: "size" }, counted(Number(size), "text"), share && `, ${share}`),
  );
  return el(
    "li",
    { className: "parent" },
    button(`read ${id}`, () => chooseOnly(scene, { theme: id }), "finding", label),
  );
}

/** @type {(scene: BenchScene, theme: Group) => HTMLElement} */
function themeItem(scene, theme) {
  const [{ book }, id, { size, share }] = [scene, theme.id, theme.figures];
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const tool = (label, action) => {
    const node = button(`${label} ${id}`, action, "", label);
    node.setAttribute("aria-label", `${label} ${theme.name}`);
    return node;
  };
  const remove = async () => {
    if (await sendEdit({ type: "delete", theme: id }))
      toast(`Deleted ${theme.name}. Undo brings it back.`);
  };
  const name = button(
    `read ${id}`,
    () => chooseOnly(scene, { theme: id }),
    "finding",
    el(
      "span",
      {},
      marker(book.byTheme, theme.index),
      " ",
      el("b", { dir: "auto" }, theme.name),
      " ",
      el("span", { className: "size" }, counted(Number(size), "text"), share && `, ${share}`),
    ),
    theme.meaning && soft(clip(theme.meaning, 120)),
  );
  name.setAttribute("aria-current", String(chosenGroup(book, scene.state) === theme));
  return el(
    "li",
    {},
    name,
    el(
      "div",
      { className: "tools" },
      tool("Edit", () => changeDialog(scene, theme)),
      tool("Review", () =>
        scene.go({ ...NO_FILTERS, screen: "review", theme: id, showsPanel: false }),
      ),
      book.themes.length > 2 && tool("Merge", () => mergeDialog(scene, theme)),
      tool("Split", () => splitDialog(scene, theme)),
      tool("Delete", remove),
    ),
  );
}

/** @type {(scene: BenchScene) => Child[]} */
function leftOver(scene) {
  const none = scene.book.themes[scene.book.themes.length - 1];
  const topics = none.topics.filter(({ isAside }) => !isAside);
  const item = (/** @type {Group} */ { id, name, figures }) =>
    button(
      `topic ${id}`,
      () => chooseOnly(scene, { topic: id }),
      "remark",
      `${name} `,
      el("b", {}, number(Number(figures.size))),
    );
  const texts = button(
    "no theme",
    () => chooseOnly(scene, { theme: none.id }),
    "link",
    counted(Number(none.figures.size), "text"),
  );
  return [
    el("h2", {}, "What no theme holds"),
    el(
      "p",
      {},
      "With no theme at all: ",
      texts,
      ".",
      topics.length > 0 && " Most of each of these topics has none:",
    ),
    el("div", { className: "strip" }, paged("free topics", topics, item, 12)),
  ];
}

/** @type {(scene: BenchScene, theme: Group) => void} */
function changeDialog({ book }, { id, name, index }) {
  const parent = textInput("parent", book.bench.paths[index]);
  parent.setAttribute("list", "parents");
  editDialog(
    `Edit ${name}`,
    "Save",
    ({ text }) => ({
      type: "change",
      theme: id,
      name: text("name"),
      keywords: text("keywords"),
      description: text("description"),
      parent: text("parent"),
    }),
    field("Name", textInput("name", name, { required: true }), "A new name changes no count."),
    field(
      "Description",
      textInput("description", book.bench.descriptions[index]),
      "What the theme covers.",
    ),
    field(
      "Parent",
      parent,
      "It counts each text of its themes once. Choose one, or type a new one.",
    ),
    el(
      "datalist",
      { id: "parents" },
      ...[...new Set(book.bench.paths)].map((path) => path && new Option(path)),
    ),
    field("Keywords", textInput("keywords", book.bench.keywords[index]), KEYWORDS),
  );
}

/** @type {(scene: BenchScene, theme: Group) => void} */
function mergeDialog({ book }, theme) {
  const others = realThemes(book).filter((other) => other !== theme);
  editDialog(
    `Merge ${theme.name}`,
    "Merge",
    ({ text }) => ({ type: "merge", theme: theme.id, into: text("into") }),
    field(
      "Into",
      menuOf(
        "into",
        others.map(({ id, name }) => [id, name]),
      ),
      "That theme keeps its name, and has the texts of both.",
    ),
  );
}

/** @type {(scene: BenchScene, theme: Group) => void} */
function splitDialog({ book }, { id, name, index }) {
  const parts =
    book.bench.parts[index].length > 1 ? book.bench.parts[index] : name.split(/ and | & /);
  const value = parts.map((part) => part[0].toUpperCase() + part.slice(1)).join("\n");
  editDialog(
    `Split ${name}`,
    "Split",
    ({ text }) => ({ type: "split", theme: id, names: text("names") }),
    field(
      "The themes that take its place, one on each line",
      el("textarea", { name: "names", rows: 5, value, dir: "auto" }),
    ),
  );
}

/** @type {(scene: Scene) => HTMLElement | null} */
export function makeThemeButton(scene) {
  const { choice, state } = scene;
  const isOneTheme = state.theme && !state.opinion && !state.subset && choice.masks.size === 1;
  if (!choice.mask || isOneTheme) return null;
  return button("make", () => makeThemeDialog(scene), "main", "Make a theme");
}

/** @param {Scene} scene */
function makeThemeDialog(scene) {
  const { data, book, state, choice } = scene;
  const group = chosenGroup(book, state);
  const subject = state.subset.startsWith("new ")
    ? subsetOf(book, state.subset) && state.subset.slice(4)
    : "";
  const proposed =
    subject || (group?.kind === "topic" ? group.name : state.query.replaceAll('"', "").trim());
  const isKeyword = choice.masks.size === 1 && choice.terms.length === 1;
  const name = proposed && proposed[0].toUpperCase() + proposed.slice(1);
  const edit = /** @type {Parameters<typeof editDialog>[2]} */ (
    ({ text }) => ({
      type: "add",
      name: text("name"),
      keywords: text("keywords"),
      passages: passagesForTheme(scene),
    })
  );
  editDialog(
    `Make a theme of ${counted(total(data, choice.mask), "text")}`,
    "Make the theme",
    edit,
    field(
      "Name",
      textInput("name", name, { required: true }),
      "These texts will have the theme, and so will others like them.",
    ),
    field("Keywords", textInput("keywords", isKeyword ? proposed : ""), KEYWORDS),
  ).then((isMade) => isMade && toast("The theme is made. It is in the report and under Themes."));
}

/** Those that the filters point to, or else all of each chosen unit's. @param {Scene} scene */
function passagesForTheme({ data, choice }) {
  return choice.units.flatMap((unit) => {
    const own = passagesOf(data, unit).filter((i) => choice.passages?.[i] ?? true);
    const hits = own.filter((i) => holdsAny(passageText(data, i), choice.terms));
    return hits.length ? hits : own;
  });
}
