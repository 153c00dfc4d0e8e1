// The types that the workbench's files share. This file is not in the page.

/** @import { Bar, Book, Scene } from "../../reports/page/types.js" */

/**
 * @typedef {object} Preview Of a file that is not mapped yet.
 * @property {string} version
 * @property {string} name
 * @property {Record<string, string | boolean | null>} options
 * @property {number} nRows
 * @property {{name: string, role: string, values: string[]}[]} columns Each with a proposed role.
 */

/** @typedef {{edit: number, label: string}} Step An edit that can be undone, or done again. */
/** @typedef {{size: number, names: string[], rows: Bar[][]}} Draft */
/** @typedef {{stage: string, done: number, total: number, draft: Draft | null}} Progress */

/**
 * @typedef {object} Status
 * @property {string} problem
 * @property {string[]} notices
 * @property {Preview | null} upload
 * @property {Progress | null} job
 * @property {{name: string, version: string, undo: Step | null, redo: Step | null, isReadOnly: boolean} | null} project
 * @property {{id: string, name: string}[]} projects Those in the folder.
 * @property {string} folder
 */

/**
 * @typedef {object} Editable What the server adds to the page's themes and report.
 * @property {string} version
 * @property {string} textsVersion
 * @property {string[]} keywords Of each theme.
 * @property {string[]} descriptions
 * @property {string[]} paths The parents of each theme, as in "Facilities > Cafe".
 * @property {string[][]} parts The names of the themes that were merged in each.
 * @property {{number: number, wording: string}[]} withdrawn The hidden and the merged key points.
 * @property {string[]} ofModel What a language model has done, if any has.
 * @property {number} nReviewed
 * @property {number} nChecked
 * @property {[number, number]} sampleSizes The least that corrects a share, and what is advised.
 * @property {number[]} weak The themes that need more review.
 * @property {number[]} byReliability The themes of which a check has enough, the worst first.
 * @property {string[]} columns
 * @property {string[]} textColumns
 * @property {Record<string, string>} roles
 * @property {string | null} latestFile
 */

/** @typedef {Scene & {book: Book & {bench: Editable}}} BenchScene */
/** @typedef {{type: string} & Record<string, unknown>} Edit */
/** @typedef {{passage: string, questions: string[], seen: string, before: string, after: string, themes: string[], opinion: string}} Passage */

export {};
