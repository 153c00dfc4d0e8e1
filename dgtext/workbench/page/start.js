// The way in: a file is dropped, and the work is watched.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Draft, Progress, Status } from "./types.js" */
import { barChart } from "../../reports/page/charts.js";
import {
  actions,
  button,
  byId,
  counted,
  el,
  fill,
  note,
  number,
  paged,
  toast,
} from "../../reports/page/dom.js";
import { ask, command, link, trying } from "./server.js";

/** @param {File | undefined} file @param {Record<string, string>} [sheet] What it is, if it is no file of texts. */
export async function upload(file, sheet) {
  const limit = Number(document.body.dataset.limit);
  if (!file) return;
  if (file.size > limit) return toast(`That is too large: the limit is ${number(limit)} bytes.`);
  toast(`Reading ${file.name}…`);
  const sent = await trying(() =>
    ask(`${sheet ? "sheet" : "upload"}?${new URLSearchParams({ ...sheet, name: file.name })}`, {
      method: "POST",
      body: file,
    }),
  );
  if (sent) byId("toast").hidden = true;
  await trying(link.refresh);
}

/** A file may be dropped anywhere on the page. This shows that, and lets one be chosen. @type {(invitation: string, kinds: string) => HTMLElement} */
export function dropZone(invitation, kinds) {
  const input = el("input", { type: "file" });
  input.onchange = async () => {
    await upload(input.files?.[0]);
    input.value = "";
  };
  return el(
    "label",
    { className: "drop" },
    el("b", {}, invitation),
    el("span", { className: "as-button" }, "Choose a file"),
    note(kinds),
    input,
  );
}

/** @param {Status} status */
export const messages = ({ problem, notices }) => [
  el("p", { className: "problem", role: "alert", hidden: !problem }, problem),
  ...notices.map((line) => note(line)),
];

/** @type {(status: Status) => Child[]} */
export function welcome(status) {
  const { projects } = status;
  const opener = (/** @type {Status["projects"][number]} */ { id, name }) =>
    button(`open ${id}`, () => command("open", { id }), "", name);
  return [
    el("h1", {}, "What do your texts say?"),
    el(
      "p",
      {},
      "Give dgtext a file of reviews, answers or tickets. It finds their themes, counts the complaints, and says what costs most and what has changed.",
    ),
    ...messages(status),
    dropZone(
      "Drop a file here",
      "CSV, Excel, JSON, Parquet, plain text, or a dgtext project. It stays on this computer.",
    ),
    projects.length > 0 && el("h2", {}, "Or open a project"),
    el("div", { className: "projects" }, paged("projects", projects, opener, 30)),
    note(
      `Projects are kept in ${status.folder}.`,
      projects.length > 1 && " The latest come first.",
    ),
  ];
}

/** It is drawn once for a job, and `showProgress` fills it in. A Cancel that was drawn anew would lose a press. */
export function progressView() {
  return [
    el("h1", {}, "Reading the texts"),
    el("p", { id: "stage", role: "status" }),
    el("progress", { id: "progress", "aria-label": "Progress" }),
    actions(button("cancel", () => command("cancel", { kind: "job" }), "", "Cancel")),
    el("section", { id: "draft" }),
  ];
}

/** @param {Progress} job */
export function showProgress({ stage, done, total, draft }) {
  const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
  byId("stage").textContent = `${stage}…`;
  if (done < total) bar.value = done / total;
  else bar.removeAttribute("value");
  if (Boolean(draft) !== byId("draft").hasChildNodes())
    fill(byId("draft"), draft ? draftParts(draft) : []);
}

/** @param {Draft} draft */
function draftParts({ size, names, rows }) {
  const title = `A first draft, from a sample of ${counted(size, "text")}`;
  return [
    barChart({ title, series: ["Themes"], colours: ["#aab2be"], names, rows, diverges: false }),
    note("The themes and their shares will change once all the texts are read."),
  ];
}
