// Items that are shown one after another. The next ones wait here, so that the reader never waits
// for the server.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Coder } from "./coder.js" */
import { byId, el, refill } from "../../reports/page/dom.js";
import { get, trying } from "./server.js";

/** @template Item */
export class Queue {
  /** @param {(item: Item) => string | number} keyOf */
  constructor(keyOf) {
    this.keyOf = keyOf;
    /** @type {Item[]} The first is on the screen. */
    this.items = [];
    /** @type {Set<string | number>} The keys of those that were skipped, or are being saved. */
    this.withheld = new Set();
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
      const seen = new Set([...this.withheld, ...current.map(this.keyOf)]);
      this.items = [...current, ...items.filter((item) => !seen.has(this.keyOf(item)))];
      this.isWaiting = false;
      if (!current.length) show();
    });
  }

  /** Puts the item on the screen behind. Once it is `saved`, the server knows whether to ask again. @param {Promise<unknown>} [saved] */
  advance(saved) {
    const key = this.keyOf(this.items.splice(0, 1)[0]);
    this.withheld.add(key);
    saved?.then(() => this.withheld.delete(key));
    this.isWaiting = !this.items.length;
  }

  /** @param {Item} [item] It is to be shown again. */
  restart(item) {
    Object.assign(this, { items: item ? [item] : [], askedFor: "", isWaiting: true });
  }

  /** Fills the card. If its top has been scrolled away, it comes back. @param {Child[]} children */
  show(children) {
    refill(this.card, children);
    const hidden = byId("bar").offsetHeight + 8 - this.card.getBoundingClientRect().top;
    if (this.card.isConnected && hidden > 0) scrollBy(0, -hidden);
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
