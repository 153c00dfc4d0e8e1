// The next period: a later file is added, and set against the texts before it.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { BenchScene } from "./types.js" */
import { el } from "../../reports/page/dom.js";
import { answerView } from "../../reports/page/findings.js";
import { dropZone } from "./start.js";

/** @type {(scene: BenchScene) => Child[]} */
export function periodScreen(scene) {
  const changes = scene.book.report.answers.find(({ key }) => key === "changes");
  return [
    el("h2", {}, "Bring the next period"),
    el(
      "p",
      {},
      "A later file is coded by your themes, and set against all the texts before it. Rows that the project has already are left out, and each new subject becomes a theme.",
    ),
    dropZone("Drop the next file here", "CSV, Excel, JSON, Parquet or plain text."),
    changes && answerView(changes, scene.book.report, scene),
  ];
}
