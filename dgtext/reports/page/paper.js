// What follows the findings on paper: the whole map, the themes, and the topics.

/** @import { Scene } from "./types.js" */
import { byId, el, fill, note } from "./dom.js";
import { Dots } from "./dots.js";
import { colouring } from "./map.js";
import { Names } from "./names.js";
import { filterChips, legend } from "./strips.js";
import { groupTable } from "./table.js";
import { View } from "./view.js";

const PAPER = { width: 660, height: 480 }; // Pixels.

/** @param {Scene} scene */
export function drawPaper(scene) {
  const { data, book, choice } = scene;
  const view = Object.assign(new View(data, () => {}), PAPER);
  const [canvas, names] = [el("canvas", {}), el("div", { className: "names" })];
  const groups = colouring(scene);
  new Dots(canvas, data).draw(view, groups, choice.mask, choice.units.length);
  new Names(names, data).draw(view, book, choice.mask, groups === book.byTopic, []);
  const filters = filterChips(scene).map(({ label }) => label);
  fill(byId("paper"), [
    el(
      "section",
      {},
      el("h2", {}, "Map"),
      filters.length > 0 &&
        note(
          `The findings are of all texts. The map and the table show only: ${filters.join("; ")}.`,
        ),
      el(
        "div",
        { className: "picture", style: { width: `${view.width}px`, height: `${view.height}px` } },
        canvas,
        names,
      ),
      el("div", { className: "strip" }, ...legend(scene)),
    ),
    ...groupTable(scene, "theme", [`Themes of ${data.title}`, ...filters].join(" · ")),
    ...groupTable(scene, "topic", [`Topics of ${data.title}`, ...filters].join(" · ")),
  ]);
}
