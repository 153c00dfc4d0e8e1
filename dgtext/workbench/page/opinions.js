// In a check, the buttons by which a person says what a text does with each of its themes.

/** @import { Coder } from "./coder.js" */
import { button, clip, el, refill } from "../../reports/page/dom.js";

export class CheckedOpinions {
  /** @param {Coder} coder @param {string[]} names Those of the opinions. */
  constructor(coder, names) {
    this.coder = coder;
    this.names = names;
    /** @type {Map<string, Set<string>>} The opinions of each pressed theme, the latest last. */
    this.said = new Map();
    this.node = el("div", { className: "said" });
    /** @type {Record<string, () => void>} A key is for the theme that was pressed last. */
    this.keys = Object.fromEntries(
      names.map((name) => [name[0], () => this.toggle([...this.said.keys()].at(-1) ?? "", name)]),
    );
    if (names.length) coder.node.addEventListener("click", () => this.follow());
  }

  /** Gives a row to each theme that is pressed. */
  follow() {
    const { yes, no } = this.coder.answers;
    for (const id of no) this.said.delete(id);
    for (const id of yes) this.said.set(id, this.said.get(id) ?? new Set());
    this.draw();
  }

  /** @param {string} id @param {string} opinion */
  toggle(id, opinion) {
    const own = this.said.get(id);
    if (own && !own.delete(opinion)) own.add(opinion);
    this.draw();
  }

  draw() {
    const rows = [...this.said].map(([id, own]) => {
      const theme = clip(this.coder.themes.find((one) => one.id === id)?.name ?? "", 60);
      const buttons = this.names.map((name) => {
        const node = button(
          `${id} ${name}`,
          () => this.toggle(id, name),
          "toggle",
          el("kbd", {}, name[0]),
          name,
        );
        node.setAttribute("aria-pressed", String(own.has(name)));
        return node;
      });
      const group = {
        className: "toggles moods",
        role: "group",
        "aria-label": `Opinions of ${theme}`,
      };
      return el("div", {}, el("b", { dir: "auto" }, theme), el("div", group, ...buttons));
    });
    refill(this.node, rows);
  }

  /** Pairs of a theme's id and an opinion. */
  get answers() {
    return [...this.said].flatMap(([id, own]) => [...own].map((opinion) => [id, opinion]));
  }
}
