// The files to send, and the settings of the report.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { BenchScene } from "./types.js" */
import { actions, button, el, note } from "../../reports/page/dom.js";
import { columnMenu, editDialog, field, MISSING, menuOf, SCALE, textInput } from "./forms.js";
import { allSaved, ask, command, giveUp, trying } from "./server.js";

const PERIODS = [
  ["", "As the dates suggest"],
  ...["day", "week", "month", "quarter", "year"].map((unit) => [unit, unit]),
];
const DOWNLOADS = {
  slides: ["Slides", "What to fix first, and a slide for each answer. The charts can be edited."],
  page: ["Page", "This report as one file that works offline. It holds all the texts."],
  workbook: [
    "Workbook",
    "Every text with its themes, ready for a pivot table, and the report's tables.",
  ],
  "findings-page": ["Page of findings", "The report with its quotes, and no other text."],
  "findings-workbook": ["Workbook of findings", "The report's tables, and no other text."],
  codebook: ["Codebook", "The themes and the passages that you reviewed, to code another file by."],
};

/** @type {(scene: BenchScene, where: string) => Child[]} */
export function sendScreen(scene, where) {
  const cards = Object.entries(DOWNLOADS).map(([kind, [name, about]]) => {
    const node = button(
      `download ${kind}`,
      () => fetchFile(kind, node),
      "main",
      `Download the ${name.toLowerCase()}`,
    );
    return el("li", { className: "card" }, el("h3", {}, name), el("p", {}, about), actions(node));
  });
  const trust = scene.book.report.answers.find(({ key }) => key === "trust");
  return [
    el("div", { className: "title" }, el("h2", {}, "Send")),
    note(trust?.note),
    el("ul", { className: "downloads" }, ...cards),
    el("p", {}, `Your work is saved in ${where}.`),
    actions(
      settingsButton(scene),
      button("close", () => allSaved().then(() => command("close")), "", "Close the project"),
    ),
  ];
}

/** @type {(kind: string, node: HTMLButtonElement) => Promise<void>} */
async function fetchFile(kind, node) {
  const label = node.textContent;
  Object.assign(node, { disabled: true, textContent: "Writing…" });
  await allSaved();
  await trying(async () => {
    const response = await ask(`download?kind=${kind}`);
    const name = decodeURIComponent(
      response.headers.get("content-disposition")?.split("''")[1] ?? kind,
    );
    const href = URL.createObjectURL(await response.blob().catch(giveUp));
    el("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  Object.assign(node, { disabled: false, textContent: label });
}

/** @type {(scene: BenchScene) => HTMLElement} */
export function settingsButton({ book: { bench } }) {
  const { roles, columns } = bench;
  const change = () =>
    editDialog(
      "The report's settings",
      "Save",
      ({ text }) => ({
        type: "roles",
        ...Object.fromEntries(Object.keys(roles).map((role) => [role, text(role)])),
      }),
      field("Title", textInput("title", roles.title)),
      el(
        "div",
        { className: "fields" },
        field("Score", columnMenu("score", columns, roles.score)),
        field("Breakdown", columnMenu("by", columns, roles.by)),
        field("Scale", textInput("scale", roles.scale), SCALE),
        field("No answer", textInput("missing", roles.missing), MISSING),
        field("Date", columnMenu("date", columns, roles.date)),
        field(
          "Period",
          menuOf("period", PERIODS, roles.period),
          "The last is set against those before.",
        ),
        field(
          "Since",
          textInput("since", roles.since, { placeholder: "2024-03-31" }),
          "Or set the texts from that day on against the rest.",
        ),
      ),
      field(
        "Compare",
        textInput("compare", roles.compare),
        "A column that has two values, or such as plan=free. Leave it empty to compare by time.",
      ),
    );
  return button("settings", change, "", "Score, period and breakdown");
}
