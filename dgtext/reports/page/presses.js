// What holds for every press, wherever it falls.

import { byId } from "./dom.js";

const [DOUBLE_TAP, SAME_SPOT] = [350, 30]; // Milliseconds, and pixels.
const ABOVE_PANEL = 60; // Pixels.
// A second press of these means a second step, and neither takes the control away.
const REPEATABLE = "input, textarea, select, option, summary, .toggle, #zoom-in, #zoom-out";

/** @type {{time: number, x: number, y: number, target: EventTarget | null}} */
let lastPress = { time: -Infinity, x: 0, y: 0, target: null };

/** The second click of two would meet what the first has drawn, unseen. So it does nothing. */
export function ignoreSecondClicks() {
  let isTouch = false;
  addEventListener(
    "pointerdown",
    (event) => {
      isTouch = event.pointerType === "touch";
    },
    true,
  );
  /** @param {MouseEvent} event */
  const guard = (event) => {
    if (!event.detail) return; // It comes from a key.
    const { timeStamp: time, clientX: x, clientY: y, target } = event;
    const isNear = Math.hypot(x - lastPress.x, y - lastPress.y) < SAME_SPOT;
    const isSecond = event.detail > 1 || (isTouch && isNear && time - lastPress.time < DOUBLE_TAP);
    const control = target instanceof Element && target.closest(REPEATABLE);
    const isRepeated =
      control && lastPress.target instanceof Node && control.contains(lastPress.target);
    if (isSecond && !isRepeated) {
      event.preventDefault();
      event.stopPropagation();
    } else lastPress = { time, x, y, target };
  };
  addEventListener("click", guard, true);
}

/** On a phone the texts slide up. This scrolls what was just pressed out from under them. */
export function uncoverLastPress() {
  const { top, left } = byId("panel").getBoundingClientRect();
  const isJustNow = performance.now() - lastPress.time < 1000;
  const covered = lastPress.y - (top - ABOVE_PANEL);
  if (isJustNow && left === 0 && top > 0 && covered > 0) scrollBy(0, covered);
}

/**
 * Makes a chart's many buttons one stop for Tab. The arrows move among them, `across` to a row.
 * @type {(chart: HTMLElement, across: number) => HTMLElement}
 */
export function withArrows(chart, across) {
  const buttons = [...chart.querySelectorAll("button")];
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across };
  for (const [i, node] of buttons.entries()) {
    node.tabIndex = i ? -1 : 0;
    node.onkeydown = (event) => {
      if (!Object.hasOwn(steps, event.key)) return;
      event.preventDefault();
      buttons[i + steps[event.key]]?.focus();
    };
  }
  return chart;
}
