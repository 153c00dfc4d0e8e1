// The types that the other files share. This file is not in the page.
//
// A text is a row of the user's file. A unit is a point on the map: a whole text, or a part of
// one. A passage is a part of a unit, and has themes and an opinion. All go by their positions
// in the page.

/** @typedef {[number, number]} Place */
/** @typedef {[number, number, number] | [null, null, null]} Spot A crowd's x, y and radius. */

/**
 * @typedef {object} Column One of the user's.
 * @property {string} name
 * @property {"values" | "numbers" | "dates" | "ids"} kind
 * @property {string[]} cells For each text.
 * @property {string[]} groups
 * @property {number} inOrder How many of the groups have an order.
 * @property {number[]} codes Each text's group, or -1.
 * @property {(number | null)[]} values Each text's number, in a column of numbers.
 * @property {boolean} isShare Whether the numbers stand for yes and no.
 * @property {string} [meanName] What a mean of it is called, if not by its name.
 * @property {boolean} [isOfUnits] Whether it has a cell and a code for each unit instead.
 */

/**
 * @typedef {object} Texts What Python says of the texts. No edit of the themes changes it.
 * @property {string} title
 * @property {Column[]} columns
 * @property {string | null} label
 * @property {string | null} date
 * @property {string[]} palette
 * @property {number} topicZoom
 * @property {number} total The texts of the map, of which the page may hold a sample.
 * @property {number[]} hasAnswer 1 for each text that says something, and else 0.
 * @property {number} threshold
 * @property {number[]} duplicateSizes
 * @property {string[]} texts
 * @property {number[]} numbers Each text's position in its file.
 * @property {number[]} duplicates Each text's group, or -1.
 * @property {string[] | null} cut The units, if they are not the whole texts.
 * @property {number[]} textOf Each unit's text.
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} topicOf Each unit's topic, by its number; or -1.
 * @property {Spot[]} topicSpots
 * @property {number[]} details
 * @property {string[]} detailNames
 * @property {Spot[]} detailSpots
 * @property {number[]} order The units, from typical to untypical.
 * @property {(number | null)[]} unusual
 * @property {(number | null)[]} confidence
 * @property {number[]} near The same number of similar units for each, end to end.
 * @property {number[]} unitOf Each passage's unit.
 * @property {(string | [number, number])[]} spans Each passage, or where it is in its unit.
 */

/**
 * @typedef {object} Derived
 * @property {string[]} units
 * @property {Int32Array} owner Each unit's text.
 * @property {Int32Array} firstPassage Of each unit, and last the number of passages.
 * @property {Column | undefined} dates
 */

/** @typedef {Texts & Derived} Data */

/** @typedef {Pick<State, "theme" | "opinion" | "topic" | "subset">} Filters They leave a number's texts. */

/**
 * @typedef {object} Finding
 * @property {string} heading
 * @property {string} name
 * @property {string} detail
 * @property {string} doubt Its interval.
 * @property {string} quote
 * @property {boolean} isOfTexts Otherwise it is of the score.
 * @property {{label: string, size: number, choice: Filters | null}[]} keyPoints
 * @property {Filters | null} choice
 */

/** @typedef {{number: number, wording: string, label: string, kind: string, theme: string | null, size: number, verdict: boolean, choice: Filters}} KeyPoint */
/** @typedef {{value: number, label: string, choice: Filters | null}} Bar */
/** @typedef {{title: string, series: string[], colours: string[], names: string[], rows: Bar[][], diverges: boolean, note?: string}} BarChart */
/** @typedef {{title: string, ticks: number[], labels: string[]}} Axis */
/** @typedef {{label: string, x: number, y: number, colour: string, side: string, description: string, choice: Filters | null}} Dot */
/** @typedef {{title: string, x: Axis, y: Axis, dots: Dot[], note: string}} CostChart */
/** @typedef {{name: string, colour: string, values: (number | null)[], labels: string[], choice: Filters | null, choices: (Filters | null)[]}} Series */
/** @typedef {{title: string, periods: string[], series: Series[], y: Axis}} Timeline */
/** @typedef {{label: string, interval: string, colour: string, isMarked: boolean, choice: Filters | null}} HeatCell */
/** @typedef {[string, number | null]} HeatHeading A label, and the number of its texts. */
/** @typedef {{title: string, columns: HeatHeading[], names: HeatHeading[], rows: HeatCell[][], note: string}} HeatTable */
/** @typedef {{key: string, title: string, note: string, findings: Finding[]}} Answer */

/**
 * @typedef {object} Report
 * @property {number} nTexts Those that say something.
 * @property {string[]} notes
 * @property {Record<string, string>} counted The opinions that it counts, by their columns' titles.
 * @property {string | null} change What the table's column of that name means.
 * @property {number | null} digits The decimals of the score.
 * @property {Finding | null} priority
 * @property {Answer[]} answers
 * @property {BarChart} opinionBars
 * @property {BarChart | null} changeBars
 * @property {CostChart | null} costs
 * @property {Timeline[]} timelines
 * @property {HeatTable | null} groups
 * @property {HeatTable[]} groupsOverTime
 * @property {Report | null} byMainTheme The same, with the themes rolled up into their parents.
 */

/**
 * @typedef {object} Described A theme or a topic.
 * @property {string} name
 * @property {string} meaning
 * @property {boolean} isAside
 * @property {string} colour
 * @property {Record<string, number | string>} figures Its cells in the table, for all texts.
 */

/**
 * @typedef {object} Counted A theme or a parent.
 * @property {string} id
 * @property {string} parent The id of its parent, or "".
 * @property {number[]} passages
 * @property {Record<number, number[]>} said Its opinions in a passage, where people gave others than the passage has.
 */

/**
 * @typedef {object} Coding What Python says of the themes. An edit in the workbench replaces it.
 * @property {(Described & Counted & {spot: Spot})[]} themes The last is for the texts that have none.
 * @property {(Described & Counted)[]} parents
 * @property {(Described & {number: number, theme: number})[]} topics
 * @property {number[]} strongest Each unit's strongest theme, or -1.
 * @property {string[]} opinionNames
 * @property {number[]} opinions Of each passage.
 * @property {number[]} unitOpinions
 * @property {Report} report
 * @property {KeyPoint[]} keyPoints
 * @property {Record<string, {label: string, members: number[], isOfPassages: boolean}>} subsets
 */

/**
 * @typedef {object} Grouping Some units' groups. Those in none make the last one.
 * @property {string} name
 * @property {string[]} names
 * @property {string[]} colours
 * @property {Int32Array} codes Each unit's group.
 */

/**
 * @typedef {object} Placed
 * @property {"topic" | "theme" | "parent"} kind
 * @property {number} index In its grouping.
 * @property {Spot} spot
 * @property {Group[]} topics Those in which a theme is the commonest.
 */

/** @typedef {Described & Counted & Placed} Group */

/** @typedef {Omit<Coding, "themes" | "parents" | "topics"> & {themes: Group[], parents: Group[], topics: Group[], byTopic: Grouping, byTheme: Grouping}} Book */

/**
 * @typedef {object} State All that is drawn follows from this.
 * @property {string} query
 * @property {string} theme Its id.
 * @property {string} opinion
 * @property {string} topic Its number; "-1" is for the texts in none.
 * @property {string} detail
 * @property {string} subset One of the report's, "unusual", or such as "copies 3".
 * @property {number[][]} values Pairs of a column's position and one of its groups.
 * @property {number[]} loop The corners of a lasso on the map, as x, y, x, y and so on.
 * @property {number[]} opened The open unit, after those that led to it.
 * @property {string} colour A column's name, or "" for the themes.
 * @property {string} split The name of the column in the chart.
 * @property {string} mean The name of the column whose means the table has.
 * @property {string} tab
 * @property {string} sort
 * @property {string[]} folded The ids of the parents whose themes are not listed.
 * @property {boolean} isRolledUp Whether the findings are of the parents.
 * @property {boolean} showsPanel On a small screen, whether the texts cover a part of the report.
 * @property {number[]} camera The x and y of the centre, and the zoom.
 * @property {string} screen Of the workbench.
 */

/** @typedef {{text: string, isWhole: boolean}} Term Of a search. */

/**
 * @typedef {object} Choice The units that the filters leave. A null mask leaves all.
 * @property {Uint8Array | null} mask
 * @property {number[]} units From typical to untypical; with no filter, in the file's order.
 * @property {Map<string, Uint8Array>} masks Of each filter by itself.
 * @property {Uint8Array | null} passages Those that a theme, an opinion or a key point leaves.
 * @property {Term[]} terms
 * @property {string} key It is the same for the same filters.
 */

/**
 * @typedef {object} Scene What a part of the page is drawn from, and how it asks for a change.
 * @property {Data} data
 * @property {State} state
 * @property {Book} book
 * @property {Choice} choice
 * @property {(change: Partial<State>) => void} go
 * @property {(unit: number) => void} point Rings a unit on the map; -1 rings none.
 * @property {(unit: number) => void} reveal Brings a unit into sight on the map.
 * @property {Tools} [tools]
 */

/**
 * @typedef {object} Tools What the workbench adds to the report.
 * @property {(scene: Scene) => HTMLElement | null} forChoice
 * @property {(scene: Scene, passage: number) => HTMLElement} forPassage
 * @property {(quote: string) => HTMLElement} forQuote
 */

export {};
