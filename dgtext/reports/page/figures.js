// Counts and sums under the reader's filters. They are always of texts, however many units a
// text has in a group.

/** @import { Data, Grouping } from "./types.js" */

/**
 * Adds up a number of each text, for each group that one of its chosen units is in.
 * @type {(data: Data, groups: Pick<Grouping, "codes" | "names">, mask: Uint8Array | null, values?: ArrayLike<number>) => number[]}
 */
export function tally({ owner }, { codes, names }, mask, values) {
  const sums = new Float64Array(names.length);
  const lastText = new Int32Array(names.length).fill(-1);
  for (let i = 0; i < owner.length; i++) {
    if ((mask && !mask[i]) || lastText[codes[i]] === owner[i]) continue;
    sums[codes[i]] += values ? values[owner[i]] : 1;
    lastText[codes[i]] = owner[i];
  }
  return [...sums];
}

/**
 * Does the same for the texts of some passages, which are in order.
 * @type {(data: Data, passages: number[], mask: Uint8Array | null, values?: ArrayLike<number>) => number}
 */
export function tallyPassages({ owner, unitOf }, passages, mask, values) {
  let [sum, lastText] = [0, -1];
  for (const passage of passages) {
    const unit = unitOf[passage];
    if ((mask && !mask[unit]) || lastText === owner[unit]) continue;
    lastText = owner[unit];
    sum += values ? values[lastText] : 1;
  }
  return sum;
}

/** @type {(data: Data, mask: Uint8Array | null, values?: ArrayLike<number>) => number} */
export const total = (data, mask, values) =>
  tally(data, { codes: new Int32Array(data.owner.length), names: [""] }, mask, values)[0];

/** The chosen texts that give an answer. A share is of such texts. @type {(data: Data, mask: Uint8Array | null) => number} */
export const answers = (data, mask) => total(data, mask, data.hasAnswer);
