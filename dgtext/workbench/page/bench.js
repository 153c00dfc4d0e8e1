// The workbench: it follows the server's status, and shows the screen that the user has chosen.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { Scene } from "../../reports/page/types.js" */
/** @import { BenchScene, Editable, Passage, Status, Step } from "./types.js" */
import { App } from "../../reports/page/app.js";
import { actions, button, byId, el, fill, note, refill, toast } from "../../reports/page/dom.js";
import { ignoreSecondClicks } from "../../reports/page/presses.js";
import { checkScreen, restartSample, sampleQueue } from "./check.js";
import { correctButton } from "./coder.js";
import { columnsView } from "./columns.js";
import { keyPointsScreen, swapButton } from "./key-points.js";
import { periodScreen } from "./period.js";
import { judgedPassages, passageQueue, reviewScreen, showPassage } from "./review.js";
import { sendScreen, settingsButton } from "./send.js";
import { allSaved, command, get, link, trying } from "./server.js";
import { progressView, showProgress, upload, welcome } from "./start.js";
import { makeThemeButton, themesScreen } from "./themes.js";

const [WHILE_WORKING, WHILE_IDLE] = [150, 800]; // Milliseconds between two looks at the status.
/** @type {Record<string, [string, (scene: BenchScene) => Child[]]>} */
const SCREENS = {
  "": ["Report", (scene) => [actions(settingsButton(scene))]],
  themes: ["Themes", themesScreen],
  "key-points": ["Key points", keyPointsScreen],
  review: ["Review", reviewScreen],
  check: ["Check", checkScreen],
  period: ["Next period", periodScreen],
  send: ["Send", (scene) => sendScreen(scene, `${status.project?.name}, in ${status.folder}`)],
};

/** @type {Status} */
let status;
/** @type {App | undefined} */
let app;
/** @type {Editable | undefined} */
let shown;
let [startShows, lastRefresh] = ["", Promise.resolve()];
/** @type {unknown[]} */
let screenShows = [];
const screenPart = el("section", { id: "screen", tabIndex: -1 });
const remarksPart = el("div", { id: "remarks" });
// The bar's buttons are made once, since a press is lost if its button is replaced during it.
const tabs = new Map(Object.keys(SCREENS).map((screen) => [screen, tabOf(screen)]));

/** @param {string} screen */
function tabOf(screen) {
  const show = () => {
    app?.go({ screen, showsPanel: false });
    scrollTo(0, 0);
  };
  return button(`screen ${screen}`, show, "", SCREENS[screen][0]);
}

async function followStatus() {
  status = await get("status");
  if (app && !status.project) return location.replace(location.pathname);
  if (status.project && status.project.version !== shown?.version) await loadProject();
  drawStart();
  drawStepButton("undo", "Undo");
  drawStepButton("redo", "Redo");
  if (status.project?.isReadOnly) byId("saving").textContent = "Read-only";
}

/** @type {Record<string, Step | null>} The edit that each of the two buttons names. */
const named = {};

/** @type {(action: "undo" | "redo", word: string) => void} */
function drawStepButton(action, word) {
  const step = isStarting() ? null : (status.project?.[action] ?? null);
  named[action] = step;
  Object.assign(byId(action), { hidden: !step, title: `${word} ${step?.label}` });
  const label = byId(action).querySelector("span");
  if (label && label.textContent !== ` ${step?.label}`) label.textContent = ` ${step?.label}`;
}

async function loadProject() {
  const coding = await get("coding");
  const texts = coding.bench.textsVersion === shown?.textsVersion ? undefined : await get("texts");
  if (texts && texts.version !== coding.bench.textsVersion) return; // The next look will mend that.
  shown = coding.bench;
  link.version = coding.bench.version;
  document.title = `${status.project?.name} · dgtext`;
  if (app) return app.update(coding, texts);
  app = new App(
    texts,
    coding,
    { forChoice: makeThemeButton, forPassage: correctButton, forQuote: swapButton },
    drawScreen,
  );
  fill(byId("screens"), [...tabs.values()]);
  byId("answers").before(remarksPart, screenPart);
  app.restore();
}

const isStarting = () => !app || Boolean(status.job || status.upload);

function drawStart() {
  const { job, upload: file, problem, projects } = status;
  const shows = JSON.stringify([
    isStarting(),
    Boolean(job),
    file?.version,
    problem,
    projects,
    status.notices,
  ]);
  if (shows !== startShows) {
    startShows = shows;
    byId("start").replaceChildren(...(isStarting() ? startParts() : []));
    if (app) drawScreen(app.scene, true);
  }
  if (job) showProgress(job);
}

/** @type {{version: string, node: HTMLElement} | undefined} */
let columnsForm;

/** The form of a file's columns is kept, so that a refusal or a cancel loses no choice. */
function startParts() {
  const { job, upload: file } = status;
  if (job) return [el("div", {}, ...progressView())];
  if (!file) return [el("div", {}, ...welcome(status))];
  if (columnsForm?.version !== file.version)
    columnsForm = {
      version: file.version,
      node: el("div", {}, ...columnsView(status, file, shown)),
    };
  const problem = /** @type {HTMLElement} */ (columnsForm.node.querySelector(".problem"));
  Object.assign(problem, { textContent: status.problem, hidden: !status.problem });
  return [columnsForm.node];
}

/** @type {(scene: Scene, isForced?: boolean) => void} */
function drawScreen(scene, isForced) {
  const { state, book } = scene;
  const name = Object.hasOwn(SCREENS, state.screen) ? state.screen : "";
  const shows = [name, book, state.theme];
  document.body.dataset.screen = isStarting() ? "start" : name;
  if (!isForced && shows.every((value, i) => value === screenShows[i])) return;
  screenShows = shows;
  for (const [screen, tab] of tabs) tab.setAttribute("aria-pressed", String(screen === name));
  const problem =
    status.problem && el("p", { className: "problem", role: "alert" }, status.problem);
  const remarks = [problem, ...status.notices.map((line) => note(line))];
  fill(
    remarksPart,
    ["", "themes", "review", "period"].includes(name) && !isStarting() ? remarks : [],
  );
  refill(screenPart, SCREENS[name][1](/** @type {BenchScene} */ (scene)));
}

async function undo() {
  const [wasSaving, pressed] = [link.isSaving, named.undo];
  await allSaved();
  const step = wasSaving ? link.lastSaved : pressed;
  if (!step || !(await command("undo", { edit: step.edit }))) return;
  const edit = step.label;
  toast(`Undid ${edit}.`);
  restartQueues(edit === "the last passage" ? judgedPassages.pop() : undefined);
}

async function redo() {
  const step = named.redo;
  if (!step || !(await command("redo", { edit: step.edit }))) return;
  toast(`Redid ${step.label}.`);
  restartQueues();
}

/** Asks anew what is to be checked and reviewed. @param {Passage} [passage] It is to be shown first. */
function restartQueues(passage) {
  restartSample();
  passageQueue.restart(passage);
  showPassage();
  if (app) drawScreen(app.scene, true);
}

const shownQueue = () =>
  ({ review: passageQueue, check: sampleQueue })[document.body.dataset.screen ?? ""];

/** A clicked button does not keep the focus, or else the next Enter would press it again. @param {MouseEvent} event */
function releaseFocus({ detail, target }) {
  const pressed = target instanceof Element && target.closest("#bar button, .card button");
  if (!detail || !pressed || document.querySelector("dialog[open]")) return;
  (shownQueue()?.card ?? byId("sheet")).focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const isTyping = /** @type {HTMLElement} */ (event.target).matches("input, textarea, select");
  if (isTyping || event.altKey || document.querySelector("dialog[open]")) return;
  const queue = shownQueue();
  const isChord = event.ctrlKey || event.metaKey;
  if (isChord && (event.key === "y" || (event.shiftKey && event.key.toLowerCase() === "z"))) redo();
  else if (isChord ? event.key === "z" : queue && event.key === "u") undo();
  else if (!isChord) queue?.press(event);
}

async function keepLooking() {
  if (!link.isSaving) await trying(link.refresh);
  setTimeout(keepLooking, status?.job ? WHILE_WORKING : WHILE_IDLE);
}

link.refresh = () => {
  lastRefresh = lastRefresh.then(followStatus, followStatus);
  return lastRefresh;
};
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("lost").oncancel = (event) => event.preventDefault();
ignoreSecondClicks();
addEventListener("click", releaseFocus, true);
addEventListener("keydown", pressKey);
addEventListener("beforeunload", (event) => link.isSaving && event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
});
keepLooking();
