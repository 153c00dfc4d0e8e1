// The next period: a later file is added, and set against the texts before it.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { BenchScene } from "./types.js" */
import { chooseOnly } from "../../reports/page/choice.js";
import { actions, button, el } from "../../reports/page/dom.js";
import { answerView } from "../../reports/page/findings.js";
import { dropZone } from "./start.js";

/** `makeTheme` asks for a theme of the texts that are chosen by then. @type {(scene: BenchScene, makeTheme: () => void) => Child[]} */
export function periodScreen(scene, makeTheme) {
  const changes = scene.book.report.answers.find(({ key }) => key === "changes");
  const offers = (changes?.findings ?? []).map(({ name, choice }) => {
    const takeIn = () => {
      chooseOnly(scene, choice ?? {});
      makeTheme();
    };
    return (
      choice?.subset.startsWith("new ") &&
      !scene.book.themes.some((theme) => theme.name === name) &&
      button(`take ${name}`, takeIn, "main", `Make “${name}” a theme`)
    );
  });
  return [
    el("h2", {}, "Bring the next period"),
    el(
      "p",
      {},
      "A later file is coded by your themes, and set against all the texts before it. Rows that the project has already are left out.",
    ),
    dropZone("Drop the next file here", "CSV, Excel, JSON, Parquet or plain text."),
    changes && answerView(scene, changes),
    actions(...offers),
  ];
}
