// Fields, forms and dialogs.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Edit } from "./types.js" */
import { actions, button, byId, el, fill, soft } from "../../reports/page/dom.js";
import { link, sendEdit } from "./server.js";

export const SCALE = "The score's words from worst to best, with commas; or nps.";
export const MISSING = "The score's codes for “don't know”, such as 6,7.";

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLElement} */
export const field = (label, control, hint) =>
  el("label", { className: "field" }, el("span", {}, label), control, hint && soft(hint));

/** @type {(name: string, value?: string, more?: Record<string, unknown>) => HTMLInputElement} */
export const textInput = (name, value = "", more = {}) =>
  el("input", { name, value, autocomplete: "off", dir: "auto", "data-key": name, ...more });

/** `options` are pairs of a value and its label. @type {(name: string, options: string[][], chosen?: string | null) => HTMLSelectElement} */
export const menuOf = (name, options, chosen) =>
  el(
    "select",
    { name, "data-key": name },
    ...options.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );

/** A menu of columns, of which none need be chosen. @type {(name: string, columns: string[], chosen?: string | null) => HTMLSelectElement} */
export const columnMenu = (name, columns, chosen) =>
  menuOf(name, [["", "None"], ...columns.map((column) => [column, column])], chosen);

/** @type {(name: string, label: string, checked?: boolean, value?: string) => HTMLElement} */
export const tick = (name, label, checked = false, value = "on") =>
  el(
    "label",
    { className: "option" },
    el("input", { type: "checkbox", name, value, checked }),
    el("span", { dir: "auto" }, label),
  );

/** @param {string} label */
export const submit = (label) => el("button", { type: "submit", className: "main" }, label);

/** @typedef {{text: (name: string) => string, all: (name: string) => string[]}} Values */

/** @type {(send: (values: Values) => unknown, ...children: Child[]) => HTMLFormElement} */
export function form(send, ...children) {
  const node = el("form", {}, ...children);
  let isBusy = false;
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    const given = new FormData(node);
    const all = (/** @type {string} */ name) => given.getAll(name).map(String);
    try {
      await send({ text: (name) => all(name)[0] ?? "", all });
    } finally {
      isBusy = false;
    }
  };
  return node;
}

/**
 * Asks for an edit. The dialog stays open, with the reason, if the edit is refused.
 * @type {(title: string, action: string, editOf: (values: Values) => Edit, ...children: Child[]) => Promise<boolean>}
 */
export function editDialog(title, action, editOf, ...children) {
  const seen = link.version; // The page goes on changing behind the dialog.
  return formDialog(title, action, (values) => sendEdit({ seen, ...editOf(values) }), ...children);
}

/** `act` tells whether it went well. @type {(title: string, action: string, act: (values: Values) => Promise<boolean>, ...children: Child[]) => Promise<boolean>} */
export function formDialog(title, action, act, ...children) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const problem = el("p", { className: "problem", role: "alert", hidden: true });
  return new Promise((settle) => {
    /** @param {Values} values */
    const send = async (values) => {
      if (await act(values)) {
        settle(true);
        dialog.close();
      } else {
        Object.assign(problem, { textContent: byId("toast").textContent, hidden: false });
        byId("toast").hidden = true;
      }
    };
    const buttons = actions(
      submit(action),
      button("cancel", () => dialog.close(), "", "Cancel"),
    );
    fill(dialog, [form(send, el("h2", { dir: "auto" }, title), ...children, problem, buttons)]);
    dialog.setAttribute("aria-label", title);
    dialog.onclose = () => dialog.open || settle(false);
    dialog.showModal();
  });
}
