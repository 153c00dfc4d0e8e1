// Counts and sums under the reader's filters. They are always of texts, however many passages a
// text has in a group.

/** @import { Data, Grouping } from "./types.js" */

/**
 * Adds up a number of each text, for each group that one of its chosen passages is in.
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
 * Does the same for the texts of some sentences, which are in order.
 * @type {(data: Data, sentences: number[], mask: Uint8Array | null, values?: ArrayLike<number>) => number}
 */
export function tallySentences({ owner, passageOf }, sentences, mask, values) {
  let [sum, lastText] = [0, -1];
  for (const sentence of sentences) {
    const passage = passageOf[sentence];
    if ((mask && !mask[passage]) || lastText === owner[passage]) continue;
    lastText = owner[passage];
    sum += values ? values[lastText] : 1;
  }
  return sum;
}

/** @type {(data: Data, mask: Uint8Array | null, values?: ArrayLike<number>) => number} */
export const total = (data, mask, values) =>
  tally(data, { codes: new Int32Array(data.owner.length), names: [""] }, mask, values)[0];

/** The chosen texts that give an answer. A share is of such texts. @type {(data: Data, mask: Uint8Array | null) => number} */
export const answers = (data, mask) => total(data, mask, data.hasAnswer);
