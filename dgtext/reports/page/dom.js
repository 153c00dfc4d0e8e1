// Elements are built, never parsed, so that the users' text stays text.

import { keepLength, keptLength } from "./place.js";

/** @typedef {Node | string | false | 0 | null | undefined} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A property with a hyphen in its name is an attribute.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 */
export function el(tag, { style, ...properties }, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, String(value));
    else Object.assign(node, { [name]: value });
  }
  Object.assign(node.style, style);
  fill(node, children);
  return node;
}

/** @type {(node: Element, children: Child[]) => void} */
export function fill(node, children) {
  node.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * The `key` lets the button have the focus again after its part of the page is drawn anew.
 * @type {(key: string, onclick: () => void, className: string, ...children: Child[]) => HTMLButtonElement}
 */
export const button = (key, onclick, className, ...children) =>
  el("button", { type: "button", className, onclick, "data-key": key }, ...children);

/** @param {Child[]} children */
export const soft = (...children) => el("span", { className: "soft", dir: "auto" }, ...children);

/** @param {Child[]} children */
export const note = (...children) => el("p", { className: "soft" }, ...children);

/** @param {Child[]} buttons */
export const actions = (...buttons) => el("div", { className: "actions" }, ...buttons);

/** @param {number} n */
export const number = (n) => n.toLocaleString("en");

/** @type {(n: number, noun: string) => string} */
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @type {(part: number, whole: number) => string} */
export function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  if (share > 0 && share < 0.1) return "<0.1%";
  const digits = (share > 0 && share < 10) || (share > 99 && share < 100) ? 1 : 0;
  return `${(share + 1e-9).toFixed(digits)}%`; // A half goes up, however it is stored.
}

/** @type {(text: string, most: number) => string} */
export function clip(text, most) {
  const start = text
    .slice(0, 4 * most)
    .replace(/\s+/g, " ")
    .trim();
  if (start.length <= most && text.length <= 4 * most) return start;
  return `${start.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…`;
}

/**
 * A list that shows some of its items, and more on request. It keeps its length by its `key`.
 * @template Item
 * @param {string} key
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} render
 * @param {number} step
 */
export function paged(key, items, render, step) {
  const list = el("ul", {});
  const grow = (/** @type {number} */ length) => {
    const nodes = items.slice(list.children.length, length).map(render);
    list.append(...nodes.map((node) => el("li", {}, node)));
    more.hidden = list.children.length === items.length;
    return nodes[0];
  };
  const showMore = () => {
    keepLength(key, list.children.length + step);
    const first = grow(list.children.length + step);
    (first?.querySelector("button") ?? first)?.focus({ preventScroll: true });
  };
  const more = button(`more ${key}`, showMore, "more", "Show more");
  grow(keptLength(key) ?? step);
  return el("div", {}, list, more);
}

let toastTimer = 0;

/** Says something for a few seconds. @param {string} message */
export function toast(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(
    () => {
      byId("toast").hidden = true;
    },
    3000 + 40 * message.length,
  );
}

/** @type {(part: Element, key: string) => HTMLElement | undefined} */
export const keyed = (part, key) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll("[data-key]"))].find(
    (node) => node.dataset.key === key && node.getClientRects().length,
  );

/** Fills a part anew. It keeps its focus and its open folds. @type {(part: HTMLElement, children: Child[]) => void} */
export function refill(part, children) {
  const keyOf = (/** @type {Element | null} */ node) => node?.getAttribute("data-key") ?? "";
  const hadFocus = part.contains(document.activeElement);
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const unfolded = [...part.querySelectorAll("details[open]")].map(keyOf);
  fill(part, children);
  for (const key of unfolded) keyed(part, key)?.setAttribute("open", "");
  const again = focused?.isConnected ? focused : keyed(part, keyOf(focused));
  if (hadFocus) (again ?? part).focus({ preventScroll: true });
}

/**
 * Wraps a function, so that it runs again only if an argument is not the same as the last time.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function remembering(compute) {
  /** @type {{values: Arguments, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last || values.some((value, i) => value !== last?.values[i])) {
      last = { values, result: compute(...values) };
    }
    return last.result;
  };
}
