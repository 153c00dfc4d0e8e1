// Items that are shown one after another. The next ones wait here, so that the reader never waits
// for the server.

/** @import { Coder } from "./coder.js" */
import { el } from "../../reports/page/dom.js";
import { get, trying } from "./server.js";

/** @template Item */
export class Queue {
  /** @param {(item: Item) => string | number} keyOf */
  constructor(keyOf) {
    this.keyOf = keyOf;
    /** @type {Item[]} The first is on the screen. */
    this.items = [];
    /** @type {Item[]} */
    this.done = [];
    this.askedFor = "";
    this.isWaiting = true;
    this.card = el("div", { className: "card", tabIndex: -1 });
    /** @type {Coder | null} */
    this.coder = null;
    /** @type {Record<string, () => void>} What each key does, beside the coder's. */
    this.keys = {};
  }

  /** Fetches the items that follow the one on the screen. @param {string} address @param {string} version @param {() => void} show */
  async fetch(address, version, show) {
    const asked = `${version} ${address}`;
    if (asked === this.askedFor) return;
    this.askedFor = asked;
    await trying(async () => {
      /** @type {{items: Item[]}} */
      const { items } = await get(address);
      if (asked !== this.askedFor) return;
      const current = this.items.slice(0, 1); // It keeps the state that it was drawn in.
      const seen = new Set([...this.done, ...current].map(this.keyOf));
      this.items = [...current, ...items.filter((item) => !seen.has(this.keyOf(item)))];
      this.isWaiting = false;
      if (!current.length) show();
    });
  }

  /** Puts the item on the screen behind. */
  advance() {
    this.done.push(...this.items.splice(0, 1));
    this.isWaiting = !this.items.length;
  }

  /** @param {Item} [item] It is to be shown again. */
  restart(item) {
    Object.assign(this, { items: item ? [item] : [], askedFor: "", isWaiting: true });
    if (item) this.done = this.done.filter((other) => other !== item);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isOtherControl =
      target.matches("button, summary") && !target.matches(".toggle, #screens *");
    const key = event.key.toLowerCase();
    if (event.repeat || (key === "enter" && isOtherControl)) return;
    if (Object.hasOwn(this.keys, key)) {
      event.preventDefault();
      this.keys[key]();
    } else this.coder?.press(key);
  }
}
