// The buttons by which a person says which themes a passage has, and which opinion.

/** @import { Book, Scene } from "../../reports/page/types.js" */
import { realThemes, themesOf } from "../../reports/page/book.js";
import { passageText } from "../../reports/page/data.js";
import { button, clip, el } from "../../reports/page/dom.js";
import { marker } from "../../reports/page/dots.js";
import { editDialog } from "./forms.js";

const THEME_KEYS = "1234567890abdefghijklmoqtvwxyz"; // C, N, P, R, S and U have other uses.

export class Coder {
  /**
   * @param {Book} book
   * @param {string[]} chosen The ids of the themes that are pressed at first.
   * @param {string} opinion It is empty if none is to be asked for.
   * @param {string[]} [asked] The ids of the themes to ask about, if not all.
   */
  constructor(book, chosen, opinion, asked) {
    this.themes = realThemes(book).filter(({ id, isAside }) => asked?.includes(id) ?? !isAside);
    this.opinion = opinion;
    this.toggles = this.themes.map(({ id, index, name }, i) => {
      const key = THEME_KEYS[i] && el("kbd", {}, THEME_KEYS[i]);
      const node = button(
        `toggle ${id}`,
        () => this.toggle(i),
        "toggle",
        key,
        marker(book.byTheme, index),
        el("span", { dir: "auto" }, clip(name, 60)),
      );
      node.setAttribute("aria-pressed", String(chosen.includes(id)));
      return node;
    });
    this.moods = (opinion ? book.opinionNames : []).map((name) =>
      Object.assign(
        button(
          `opinion ${name}`,
          () => this.setOpinion(name),
          "toggle",
          el("kbd", {}, name[0]),
          name,
        ),
        { value: name },
      ),
    );
    this.setOpinion(opinion);
    this.node = el(
      "div",
      { className: "coder" },
      el("div", { className: "toggles", role: "group", "aria-label": "Themes" }, ...this.toggles),
      opinion &&
        el(
          "div",
          { className: "toggles moods", role: "group", "aria-label": "Opinion" },
          ...this.moods,
        ),
    );
  }

  /** @param {number} i */
  isPressed(i) {
    return this.toggles[i].getAttribute("aria-pressed") === "true";
  }

  /** @param {number} i */
  toggle(i) {
    this.toggles[i].setAttribute("aria-pressed", String(!this.isPressed(i)));
  }

  /** @param {string} name */
  setOpinion(name) {
    this.opinion = name;
    for (const node of this.moods) node.setAttribute("aria-pressed", String(node.value === name));
  }

  /** @param {string} key */
  press(key) {
    const mood = this.moods.find(({ value }) => value[0] === key);
    (mood ?? this.toggles[key.length === 1 ? THEME_KEYS.indexOf(key) : -1])?.click();
  }

  /** The ids of the themes that are pressed, and of those that are not. */
  get answers() {
    const ids = (/** @type {boolean} */ answer) =>
      this.themes.filter((_, i) => this.isPressed(i) === answer).map((theme) => theme.id);
    return { yes: ids(true), no: ids(false) };
  }
}

/** The button that corrects a passage where it is read. @type {(scene: Scene, passage: number) => HTMLElement} */
export function correctButton({ data, book }, passage) {
  const text = passageText(data, passage);
  const correct = () => {
    const had = themesOf(book, passage).map(({ id }) => id);
    const coder = new Coder(book, had, book.opinionNames[book.opinions[passage]] ?? "");
    coder.node.onkeydown = (event) =>
      event.ctrlKey || event.metaKey || coder.press(event.key.toLowerCase());
    const edit = () => ({
      type: "judge",
      passage: text,
      ...coder.answers,
      opinion: coder.opinion,
    });
    editDialog(
      "Correct this passage",
      "Save",
      edit,
      el("p", { className: "reading", dir: "auto" }, text),
      coder.node,
    );
  };
  const node = button(`correct ${passage}`, correct, "correct", "Correct");
  node.hidden = !text.trim();
  node.setAttribute("aria-label", `Correct: ${clip(text, 60)}`);
  return node;
}
