// The state, which is kept in the address.

/** @import { Data, State } from "./types.js" */
import { attempt } from "./place.js";

/** The filters that say what the texts are about. Choosing one takes the place of the others. */
export const NO_SUBJECT = { theme: "", opinion: "", topic: "", detail: "", subset: "" };

/** @type {typeof NO_SUBJECT & Pick<State, "query" | "values" | "loop">} */
export const NO_FILTERS = { ...NO_SUBJECT, query: "", values: [], loop: [] };

/** @type {(data: Data) => State} */
function firstState(data) {
  const isGrouped = data.columns.some(({ name, kind }) => name === data.label && kind !== "ids");
  return {
    ...NO_FILTERS,
    opened: [],
    colour: isGrouped ? (data.label ?? "") : "",
    split: "",
    mean: "",
    tab: "themes",
    sort: "",
    folded: [],
    isRolledUp: false,
    showsPanel: false,
    camera: [],
    screen: "",
  };
}

/** A field of the address that is not of the right type is left out. @type {(data: Data) => State} */
export function storedState(data) {
  /** @type {Record<string, unknown>} */
  const state = { ...firstState(data) };
  for (const [name, text] of new URLSearchParams(location.hash.slice(1))) {
    const value = typeof state[name] === "string" ? text : attempt(() => JSON.parse(text));
    if (Object.hasOwn(state, name) && isLike(name, value, state[name])) state[name] = value;
  }
  const stored = /** @type {State} */ (state);
  const values = stored.values.filter(
    ([column, group]) => group >= 0 && group <= data.columns[column]?.groups.length,
  );
  return { ...stored, values, opened: stored.opened.filter((unit) => unit in data.units) };
}

/** @type {(name: string, value: unknown, usual: unknown) => boolean} */
function isLike(name, value, usual) {
  if (!Array.isArray(usual)) return typeof value === typeof usual;
  /** @type {(item: unknown) => boolean} */
  const fits = (item) => {
    if (name === "values")
      return Array.isArray(item) && item.length === 2 && item.every(Number.isInteger);
    return name === "folded" ? typeof item === "string" : Number.isFinite(item);
  };
  return Array.isArray(value) && value.every(fits);
}

/** With `isStep`, the browser's Back returns from it. @type {(data: Data, state: State, isStep: boolean) => void} */
export function storeView(data, state, isStep) {
  /** @type {Record<string, unknown>} */
  const usual = firstState(data);
  const fields = Object.entries(state)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(usual[name]))
    .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  const hash = String(new URLSearchParams(fields));
  if (hash === location.hash.slice(1)) return;
  attempt(() => history[isStep ? "pushState" : "replaceState"](history.state, "", `#${hash}`));
}
