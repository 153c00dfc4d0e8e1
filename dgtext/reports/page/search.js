// Search that ignores letter case, accents and the kind of quotation mark.

/** @import { Data, Term } from "./types.js" */
import { remembering } from "./dom.js";

// Accents, and the vowel marks of Hebrew and Arabic. Those of Hindi and Thai tell words apart.
const MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670/g;
/** @type {Record<string, string>} */
const PLAIN = {
  ...{ "\u0131": "i", "\u03c2": "\u03c3", "\u2018": "'", "\u2019": "'" },
  ...{ ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", þ: "th", æ: "ae", œ: "oe" },
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const NOT_ASCII = /[\u0080-\uffff]/;
const QUOTES = /[\u201c-\u201f\u00ab\u00bb\u300c\u300d\uff02]/g;
const SPACED_LETTER = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]/u;
const MOST_MATCHES = 200;

/** @param {string} text */
function folded(text) {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").toLowerCase().replace(MARKS, "");
  return bare.replace(NOT_PLAIN, (letter) => PLAIN[letter]);
}

/** @param {string} text */
const searchable = (text) => folded(text).replace(/\s{2,}|[^\S ]/g, " ");

/** The units and the columns of ids, as they are searched. */
export const searchIndex = remembering((/** @type {Data} */ data) => {
  const ids = data.columns.filter(({ kind, groups }) => kind === "ids" || groups.length > 100);
  return {
    units: data.units.map(searchable),
    ids: ids.map(({ cells }) => cells.map((cell) => searchable(cell).trim())),
  };
});

/**
 * A quoted phrase must stand as whole words. A quote that is not closed runs to the end.
 * @type {(query: string) => Term[]}
 */
export function termsOf(query) {
  const matches = query.replace(QUOTES, '"').matchAll(/"([^"]*)("?)|[^\s"]+/g);
  return [...matches]
    .map(([word, phrase, end]) => ({ text: searchable(phrase ?? word).trim(), isWhole: !!end }))
    .filter(({ text }) => text);
}

/** @type {(text: string, term: Term, from: number) => number} */
function position(text, term, from) {
  /** @type {(outer: string, inner: string) => boolean} */
  const joins = (outer = "", inner = "") => SPACED_LETTER.test(outer) && SPACED_LETTER.test(inner);
  for (let at = text.indexOf(term.text, from); at >= 0; at = text.indexOf(term.text, at + 1)) {
    const end = at + term.text.length;
    if (!term.isWhole || !(joins(text[at - 1], text[at]) || joins(text[end], text[end - 1]))) {
      return at;
    }
  }
  return -1;
}

/** @type {(text: string, term: Term) => boolean} */
const holds = (text, term) => position(text, term, 0) >= 0;

/** @type {(text: string, terms: Term[]) => boolean} */
export const holdsAny = (text, terms) => terms.some((term) => holds(searchable(text), term));

/**
 * Finds the texts that hold every term, and marks those of their units that hold any. An id must
 * be typed whole.
 * @type {(data: Data, terms: Term[]) => Uint8Array}
 */
export function hits(data, terms) {
  const [{ units, ids }, { owner }] = [searchIndex(data), data];
  const mask = new Uint8Array(units.length);
  const nHeld = new Uint16Array(data.texts.length); // Of the terms, counted from the first.
  for (const [number, term] of terms.entries()) {
    for (let i = 0; i < mask.length; i++) {
      if (nHeld[owner[i]] < number) continue;
      if (!holds(units[i], term) && !ids.some((cells) => cells[owner[i]] === term.text)) continue;
      [mask[i], nHeld[owner[i]]] = [1, number + 1];
    }
  }
  return mask.map((mark, i) => (nHeld[owner[i]] === terms.length ? mark : 0));
}

/**
 * Where the terms stand in a text as it is typed: pairs of a start and an end, in order.
 * @type {(text: string, terms: Term[]) => number[][]}
 */
export function matchSpans(text, terms) {
  if (!terms.length) return [];
  let plain = "";
  const sources = [];
  for (const { 0: piece, index } of text.matchAll(/\s+|./gsu)) {
    plain += searchable(piece);
    while (sources.length < plain.length) sources.push(index);
  }
  sources.push(text.length);
  const spans = [];
  for (const term of terms) {
    let at = position(plain, term, 0);
    for (let count = 0; at >= 0 && count < MOST_MATCHES; count++) {
      spans.push([sources[at], sources[at + term.text.length]]);
      at = position(plain, term, at + term.text.length);
    }
  }
  return spans.sort((a, b) => a[0] - b[0]);
}
