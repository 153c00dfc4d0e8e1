// The talk with the server. The token is a part of this page's address, so every address is relative.

/** @import { Edit, Step } from "./types.js" */
import { byId, toast } from "../../reports/page/dom.js";

/** The server has answered, and has said no. */
export class Refusal extends Error {}

/** @type {{edit: Edit, settle: (isMade: boolean) => void}[]} */
const waiting = [];
/**
 * `refresh` brings the page up to date, and `version` is the state that it shows. `isSaving` holds
 * while an edit is not on disk, and `lastSaved` is the latest one that this tab has made.
 * @type {{refresh: () => Promise<void>, version: string, isSaving: boolean, lastSaved: Step | null}}
 */
export const link = { refresh: async () => {}, version: "", isSaving: false, lastSaved: null };

const lostDialog = () => /** @type {HTMLDialogElement} */ (byId("lost"));

/** Says that the server has gone, as it may before an answer or in the middle of one. @returns {never} */
export function giveUp() {
  if (!lostDialog().open) lostDialog().showModal();
  throw new Refusal("The workbench has stopped.");
}

/** @type {(address: string, init?: RequestInit) => Promise<Response>} */
export async function ask(address, init) {
  const response = await fetch(address, init).catch(giveUp);
  if (response.status === 403) giveUp();
  lostDialog().close();
  if (response.ok) return response;
  const fault = { error: "The workbench has met a fault. The terminal says more." };
  throw new Refusal((await response.json().catch(() => fault)).error);
}

/** @type {(address: string) => Promise<any>} */
export const get = async (address) => (await ask(address)).json().catch(giveUp);

/** @type {(address: string, body?: object) => Promise<any>} */
export const post = async (address, body = {}) =>
  (await ask(address, { method: "POST", body: JSON.stringify(body) })).json().catch(giveUp);

/** Runs something, and shows the server's refusal. Tells whether it went well. @param {() => Promise<unknown>} action */
export async function trying(action) {
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
    return false;
  }
}

/** Makes a call that changes something, and shows the result. @type {(address: string, body?: object) => Promise<boolean>} */
export async function command(address, body) {
  const isDone = await trying(() => post(address, body));
  await trying(link.refresh);
  return isDone;
}

/** Tells, once the page shows it, whether an edit was made. @type {(edit: Edit) => Promise<boolean>} */
export function sendEdit(edit) {
  return new Promise((settle) => {
    waiting.push({ edit: { seen: link.version, ...edit }, settle });
    if (!link.isSaving) sendWaiting();
  });
}

/** Edits that are made while others are being saved go together. */
async function sendWaiting() {
  let hasFailed = false;
  link.isSaving = true;
  byId("saving").textContent = "Saving…";
  while (waiting.length) {
    const batch = waiting.splice(0);
    /** @type {(string | null)[]} */
    let errors = batch.map(() => "It was not saved.");
    await trying(async () => {
      ({ errors, undo: link.lastSaved } = await post("edit", {
        edits: batch.map(({ edit }) => edit),
      }));
      if (errors.some(Boolean)) toast([...new Set(errors)].filter(Boolean).join(" "));
      await link.refresh();
    });
    hasFailed ||= errors.some(Boolean);
    for (const [i, { settle }] of batch.entries()) settle(!errors[i]);
  }
  link.isSaving = false;
  byId("saving").textContent = hasFailed ? "Not saved" : "Saved";
}

/** Resolves once no edit is on its way. */
export async function allSaved() {
  while (link.isSaving) await new Promise((done) => setTimeout(done, 20));
}
