// The one state, and the drawing of every part of the report from it.

/** @import { Child } from "./dom.js" */
/** @import { Book, Coding, Data, Scene, State, Texts, Tools } from "./types.js" */
import { bookOf } from "./book.js";
import { choiceOf, filterKey } from "./choice.js";
import { dataOf, groupedColumns } from "./data.js";
import { byId, clip, counted, fill, keyed, number, refill, remembering } from "./dom.js";
import { answersView } from "./findings.js";
import { duplicateList, keyPointList, unusualList } from "./lists.js";
import { MapPane } from "./map.js";
import { choiceView, countLine, textView } from "./panel.js";
import { drawPaper } from "./paper.js";
import { attempt, keepPlace, restorePlace } from "./place.js";
import { uncoverLastPress } from "./presses.js";
import { searchIndex } from "./search.js";
import { NO_FILTERS, storedState, storeView } from "./state.js";
import { chipStrip, legend } from "./strips.js";
import { groupTable, unplacedLink } from "./table.js";

/** @type {Record<string, (scene: Scene) => Child[]>} */
const TABS = {
  themes: (scene) => groupTable(scene, "theme"),
  topics: (scene) => [...groupTable(scene, "topic"), unplacedLink(scene)],
  "key-points": keyPointList,
  unusual: unusualList,
  duplicates: duplicateList,
};
const [TYPING, SETTLING] = [80, 300]; // Milliseconds.
const NO_STEPS = ["folded", "isRolledUp", "sort", "split", "mean"]; // Back does not return from these.

export class App {
  /**
   * @param {Texts} texts
   * @param {Coding} coding
   * @param {Tools} [tools]
   * @param {(scene: Scene) => void} [drawMore] Draws what stands beside the report.
   */
  constructor(texts, coding, tools, drawMore) {
    this.tools = tools;
    this.drawMore = drawMore;
    this.choiceOf = remembering((/** @type {Book} */ book, /** @type {string} */ _) =>
      choiceOf(this.data, book, this.state),
    );
    /** @type {Map<string, unknown[]>} What each part was last drawn from. */
    this.drawnFrom = new Map();
    this.storing = 0;
    /** @type {Element | null} What had the focus before the texts took it. */
    this.opener = null;
    this.data = dataOf(texts);
    this.book = bookOf(this.data, coding);
    /** @type {State} */
    this.state = storedState(this.data);
    /** @type {Scene} */
    this.scene = this.sceneOfState();
    /** @type {MapPane} */
    this.map = new MapPane(this.scene, (camera) => this.keepCamera(camera));
    this.describeTexts();
    listenToControls(this);
  }

  /** Shows the themes as they now are, and other texts if those are given. @param {Coding} coding @param {Texts} [texts] */
  update(coding, texts) {
    if (texts) this.data = dataOf(texts);
    this.book = bookOf(this.data, coding);
    if (texts) {
      this.state = storedState(this.data);
      this.map.resizing.disconnect();
      this.map = new MapPane(this.sceneOfState(), (camera) => this.keepCamera(camera));
      this.map.view.camera = this.state.camera;
      this.describeTexts();
    }
    this.draw();
  }

  describeTexts() {
    const { data } = this;
    const sample =
      data.texts.length < data.total
        ? ` A random ${number(data.texts.length)} of them can be read here.`
        : "";
    const warning = this.tools ? "" : " This file holds the texts, so share it as you would them.";
    byId("title").textContent = data.title;
    byId("summary").textContent = `${counted(data.total, "text")}.${sample}${warning}`;
    byId("map-help").textContent =
      `Each point is a ${data.cut ? "passage" : "text"}, and similar ones lie close together. A theme's name stands where its texts are thickest. Press a point or a name. Zoom in for the topics.`;
    const columns = groupedColumns(data);
    byId("colour-label").hidden = !columns.length;
    fill(byId("colour"), [
      new Option("theme", ""),
      ...columns.map(({ name }) => new Option(name, name)),
    ]);
    setTimeout(() => searchIndex(data), SETTLING);
  }

  /** @returns {Scene} */
  sceneOfState() {
    const { data, book, state, tools } = this;
    return {
      data,
      state,
      book,
      tools,
      choice: this.choiceOf(book, filterKey(state)),
      go: (change) => this.go(change),
      point: (unit) => this.map.point(unit),
      reveal: (unit) => this.reveal(unit),
    };
  }

  /** Takes the state from the address, as after a reload or the browser's Back. */
  restore() {
    clearTimeout(this.storing);
    this.state = storedState(this.data);
    this.map.view.camera = this.state.camera;
    restorePlace(() => this.draw());
  }

  /** @param {Partial<State>} change */
  go(change) {
    const [before, focused] = [this.scene, document.activeElement];
    const isTyping = "query" in change && Boolean(before.state.query && change.query);
    const isStep = !isTyping && Object.keys(change).some((name) => !NO_STEPS.includes(name));
    keepPlace();
    storeView(this.data, this.state, false);
    this.state = { ...this.state, ...change };
    storeView(this.data, this.state, isStep);
    this.draw();
    const isChosenByPress = "opened" in change && !("query" in change && change.query);
    if (change.showsPanel && !before.state.showsPanel && isChosenByPress) uncoverLastPress();
    keepPlace();
    if (focused !== byId("search")) this.moveFocus(before.state.opened, change, focused);
  }

  /** @param {number} unit */
  reveal(unit) {
    this.go({ screen: "", showsPanel: false });
    byId("map").scrollIntoView({ block: "center" });
    this.map.view.moveTo([this.data.x[unit], this.data.y[unit]]);
  }

  /** @param {number[]} camera */
  keepCamera(camera) {
    this.state = { ...this.state, camera };
    this.storeSoon();
  }

  storeSoon() {
    clearTimeout(this.storing);
    this.storing = setTimeout(() => {
      storeView(this.data, this.state, false);
      keepPlace();
    }, SETTLING);
  }

  /**
   * A choice gives the focus to its texts. An open text gives it to Back, which gives it back.
   * @param {number[]} before @param {Partial<State>} change @param {Element | null} focused
   */
  moveFocus(before, change, focused) {
    const { opened } = this.state;
    const isFromReport = focused && !byId("panel").contains(focused) && focused.isConnected;
    if (change.showsPanel && isFromReport) this.opener = focused;
    if (String(opened) !== String(before)) {
      const item =
        opened.length < before.length && keyed(document.body, `passage ${before.at(-1)}`);
      (item || keyed(byId("text"), "back") || byId("choice")).focus({ preventScroll: true });
    } else if (change.showsPanel && !opened.length) byId("choice").focus({ preventScroll: true });
  }

  draw() {
    this.scene = this.sceneOfState();
    const { scene } = this;
    const { state, book, choice } = scene;
    const opened = state.opened.at(-1);
    const tab = Object.hasOwn(TABS, state.tab) ? state.tab : "themes";
    const listed = [state.sort, state.mean, JSON.stringify(state.folded)];
    this.drawControls(tab);
    this.drawPart("answers", [], [book, state.isRolledUp], () =>
      answersView(book.report, state.isRolledUp, (isRolledUp) => this.go({ isRolledUp }), scene),
    );
    this.drawPart("overview", [tab], [choice, ...listed], () => TABS[tab](scene));
    this.drawPart("choice", [choice.key], [choice, state.split, state.colour], () =>
      choiceView(scene),
    );
    this.drawPart("text", [String(state.opened)], [choice], () =>
      opened === undefined ? [] : textView(scene, opened),
    );
    this.drawPart("chips", [], [choice], () => chipStrip(scene));
    this.drawPart("legend", [state.colour], [choice], () => legend(scene));
    this.map.show(scene);
    this.drawMore?.(scene);
  }

  /**
   * Draws a part anew if what it shows has changed. It keeps its scroll, unless its `subject` is
   * another.
   * @param {string} id @param {unknown[]} subject @param {unknown[]} inputs @param {() => Child[]} build
   */
  drawPart(id, subject, inputs, build) {
    const [part, before, now] = [byId(id), this.drawnFrom.get(id) ?? [], [...subject, ...inputs]];
    if (before.length === now.length && now.every((value, i) => value === before[i])) return;
    this.drawnFrom.set(id, now);
    const isSame = subject.every((value, i) => value === before[i]);
    const top = isSame ? part.scrollTop : 0;
    refill(part, build());
    part.scrollTop = top;
    if (id !== "text" || isSame) return;
    const sought = part.querySelector(".whole mark") ?? part.querySelector(".opened");
    const below = (sought?.getBoundingClientRect().top ?? 0) - part.getBoundingClientRect().top;
    if (below > part.clientHeight / 2) part.scrollTop = below - part.clientHeight / 3;
  }

  /** @param {string} tab */
  drawControls(tab) {
    const { data, state } = this.scene;
    const search = /** @type {HTMLInputElement} */ (byId("search"));
    if (search.value.slice(0, 500) !== state.query) search.value = state.query;
    /** @type {HTMLSelectElement} */ (byId("colour")).value = state.colour;
    document.body.classList.toggle("shows-panel", state.showsPanel);
    document.body.classList.toggle("shows-text", state.opened.length > 0);
    for (const name of Object.keys(TABS))
      byId(`tab-${name}`).setAttribute("aria-pressed", String(name === tab));
    const [opened, count] = [state.opened.at(-1), countLine(this.scene)];
    byId("tab-panel").textContent = state.showsPanel ? "▾ Hide the texts" : `▴ Read ${count}`;
    byId("tab-panel").setAttribute("aria-expanded", String(state.showsPanel));
    byId("status").textContent = opened === undefined ? count : clip(data.units[opened], 200);
  }

  /** Each press undoes one thing: a lasso, an open text, and then the filters. */
  escape() {
    const { map, state, opener } = this;
    if (map.isLassoing || map.loop.length) map.setLasso(false);
    else if (state.opened.length) this.go({ opened: state.opened.slice(0, -1) });
    else if (this.scene.choice.mask || state.showsPanel) {
      this.go({ ...NO_FILTERS, showsPanel: false });
      const key = opener?.getAttribute("data-key") ?? "";
      (keyed(byId("sheet"), key) ?? /** @type {HTMLElement?} */ (opener))?.focus({
        preventScroll: true,
      });
    }
  }
}

/** @param {App} app */
function listenToControls(app) {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const colour = /** @type {HTMLSelectElement} */ (byId("colour"));
  let typing = 0;
  search.oninput = () => {
    clearTimeout(typing);
    const change = { query: search.value.slice(0, 500), opened: [], showsPanel: true };
    typing = setTimeout(() => app.go(change), TYPING);
  };
  const clearSearch = () => {
    clearTimeout(typing);
    app.go({ query: "" });
  };
  colour.onchange = () => app.go({ colour: colour.value, split: "" });
  for (const tab of Object.keys(TABS)) byId(`tab-${tab}`).onclick = () => app.go({ tab });
  byId("tab-panel").onclick = () => app.go({ showsPanel: !app.state.showsPanel });
  byId("skip").onclick = () => app.go({ showsPanel: true, opened: [] });
  for (const [name, target] of [
    ["map", "dots"],
    ["tables", "tab-themes"],
  ]) {
    byId(`to-${name}`).onclick = (event) => {
      byId(name === "map" ? "middle" : "side").scrollIntoView();
      byId(target).focus({ preventScroll: true });
      if (name === "map" && !event.detail) app.map.showKeys(true);
    };
  }
  byId("print").onclick = () => print();
  document.onkeydown = (event) => {
    if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (event.target !== search) app.escape();
    else if (search.value) clearSearch();
    else search.blur();
  };
  attempt(() => Object.assign(history, { scrollRestoration: "manual" }));
  addEventListener("scroll", () => app.storeSoon(), true);
  addEventListener("pagehide", keepPlace);
  addEventListener("popstate", () => app.restore());
  addEventListener("beforeprint", () => drawPaper(app.scene));
  matchMedia("print").onchange = ({ matches }) => matches && drawPaper(app.scene);
}
