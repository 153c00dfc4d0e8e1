// The reader's place: how long each list is, and how far each part is scrolled. It is kept with the
// step of the browser's history, so that Back and a reload return to it.

const PANES = ["choice", "text"];
const MOST_LISTS = 20;
/** @type {Record<string, number>} */
let lengths = {};

/**
 * In a notebook's frame there is no history, and the page works without it.
 * @template Result
 * @param {() => Result} action
 */
export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @type {(key: string) => number | undefined} */
export const keptLength = (key) => lengths[`list ${key}`];

/** @type {(key: string, length: number) => void} */
export function keepLength(key, length) {
  lengths = Object.fromEntries([
    ...Object.entries(lengths).slice(-MOST_LISTS),
    [`list ${key}`, length],
  ]);
  keepPlace();
}

export function keepPlace() {
  const tops = PANES.map((id) => document.getElementById(id)?.scrollTop ?? 0);
  attempt(() => history.replaceState({ lengths, tops, top: scrollY }, ""));
}

/** Draws the page with its lists as they were, and scrolls back. @param {() => void} draw */
export function restorePlace(draw) {
  const kept = attempt(() => history.state);
  lengths = { ...lengths, ...kept?.lengths };
  draw();
  if (!kept) return;
  for (const [i, id] of PANES.entries()) document.getElementById(id)?.scrollTo(0, kept.tops[i]);
  scrollTo(0, kept.top);
}
