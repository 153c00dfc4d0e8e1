// The page's state: what is chosen, which text is open, and what gives the colours.

import { load, search } from "./data.js";
import { byId, clip, counted, number } from "./dom.js";
import { Dots } from "./dots.js";
import { Names } from "./names.js";
import {
  caption,
  duplicateList,
  selectionView,
  snippet,
  textView,
  topicList,
  unusualList,
} from "./panels.js";
import { listen, View } from "./view.js";

const TABS = { topics: topicList, unusual: unusualList, duplicates: duplicateList };
const NO_TOPIC = "These texts are empty, or have no word that the map knows.";
const PICK = 10; // Pixels.

class App {
  selection = null;
  lit = null;
  opened = -1;
  pointed = -1;

  constructor(data) {
    this.data = data;
    this.dots = new Dots(byId("dots"), data);
    this.names = new Names(data);
    this.view = new View(data, () => this.redraw());
    const labelled = data.groupings.find(({ name }) => name === data.label);
    // At first a topic is split by a date, or else by the column with the fewest values.
    const rank = ({ kind, names }) => (kind === "dates" ? 0 : names.length);
    this.colouring = labelled ?? data.byTopic;
    this.split = labelled ?? [...data.groupings].sort((a, b) => rank(a) - rank(b))[0];
  }

  choose(selection) {
    if (!selection?.pattern) byId("search").value = "";
    this.selection = selection;
    this.lit = selection && new Uint8Array(this.data.all.length);
    this.litGroups = { topic: new Set(), detail: new Set() };
    for (const row of selection?.rows ?? []) {
      this.lit[row] = 1;
      this.litGroups.topic.add(this.data.topics[row]);
      this.litGroups.detail.add(this.data.details[row]);
    }
    if (selection?.rows.length && !selection.lassoed) this.view.reveal(selection.rows[0]);
    this.opened = -1;
    this.markTopic();
    this.show(selectionView(this));
  }

  clear() {
    this.choose(null);
  }

  chooseTopic(topic) {
    const { all, byTopic, topicPhrases } = this.data;
    const rows = all.filter((row) => byTopic.codes[row] === topic);
    const about = topic === topicPhrases.length - 1 ? NO_TOPIC : topicPhrases[topic].join(", ");
    this.choose({ title: byTopic.names[topic], rows, topic, about });
  }

  chooseTheme(theme) {
    const { all, themes, themeNames } = this.data;
    this.choose({ title: themeNames[theme], rows: all.filter((row) => themes[row] === theme) });
  }

  toggleTopic(topic) {
    if (this.selection?.topic === topic && this.opened < 0) this.clear();
    else this.chooseTopic(topic);
  }

  // Keep those of the chosen texts that are in one group.
  narrow(groups, group) {
    const { title, rows = this.data.all, pattern } = this.selection ?? {};
    if (!title && groups === this.data.byTopic) return this.chooseTopic(group);
    const own = `${groups.name}: ${clip(groups.names[group], 80)}`;
    const kept = rows.filter((row) => groups.codes[row] === group);
    if (kept.length === rows.length && title) return;
    this.choose({ title: title ? `${title} › ${own}` : own, rows: kept, pattern });
  }

  open(row, from) {
    const panel = byId("panel");
    if (this.opened < 0) this.before = { nodes: [...panel.children], top: panel.scrollTop, from };
    this.opened = row;
    this.view.reveal(row);
    this.show(textView(this, row));
  }

  close() {
    this.opened = -1;
    this.show(this.before.nodes);
    byId("panel").scrollTop = this.before.top;
    this.before.from?.focus();
  }

  show(nodes) {
    const panel = byId("panel");
    const focused = panel.contains(document.activeElement);
    panel.replaceChildren(...nodes.filter(Boolean));
    panel.scrollTop = 0;
    if (focused) panel.focus({ preventScroll: true });
    const count = byId("count")?.textContent ?? clip(this.data.texts[this.opened], 200);
    byId("status").textContent = `${panel.firstChild.textContent}: ${count}`;
    this.pointed = -1;
    this.redraw();
  }

  showTab(chosen) {
    for (const name in TABS) byId(`tab-${name}`).ariaPressed = String(name === chosen);
    byId("overview").replaceChildren(...TABS[chosen](this));
    byId("overview").scrollTop = 0;
    this.markTopic();
  }

  markTopic() {
    for (const item of document.querySelectorAll("[data-topic]")) {
      item.ariaCurrent = String(Number(item.dataset.topic) === this.selection?.topic);
    }
  }

  point(row) {
    this.pointed = row;
    const places = (rows) => rows.filter((own) => own >= 0).map((own) => this.view.pointOf(own));
    const rings = places([row, this.opened]).map(([u, v]) => `M${u - 7} ${v}a7 7 0 1 0 0-.01z`);
    const ends = places(this.data.near[this.opened] ?? []);
    byId("ring").setAttribute("d", rings.join(""));
    byId("ties").setAttribute(
      "d",
      ends.map((end) => `M${this.view.pointOf(this.opened)}L${end}`).join(""),
    );
  }

  // A chosen text is picked before one that is faded.
  pick(place) {
    const row = this.lit ? this.view.nearest(...place, PICK, this.lit) : -1;
    return row < 0 ? this.view.nearest(...place, PICK) : row;
  }

  hover(place) {
    const label = place && this.names.at(...place);
    const row = place && !label ? this.pick(place) : -1;
    const tip = byId("tip");
    byId("dots").style.cursor = this.lassoing()
      ? "crosshair"
      : label || row >= 0
        ? "pointer"
        : "grab";
    this.point(row);
    tip.hidden = row < 0;
    if (row < 0) return;
    const { data, view, colouring } = this;
    const text = snippet(data.texts[row], this.selection?.pattern);
    tip.replaceChildren(text, document.createElement("br"), caption(colouring, row));
    const [u, v] = place;
    const above = v + 16 + tip.offsetHeight > view.height;
    tip.style.left = `${Math.max(Math.min(u + 12, view.width - tip.offsetWidth - 4), 0)}px`;
    tip.style.top = `${Math.max(above ? v - 16 - tip.offsetHeight : v + 16, 0)}px`;
  }

  click(place) {
    const [label, row] = [this.names.at(...place), this.pick(place)];
    if (label?.kind === "topic") this.toggleTopic(label.group);
    else if (label?.kind === "theme") this.chooseTheme(label.group);
    else if (label) {
      const rows = this.data.all.filter((own) => this.data.details[own] === label.group);
      this.choose({ title: label.name, rows });
    } else if (row >= 0) this.open(row);
    else return;
    byId("panel").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  lassoing() {
    return byId("lasso").ariaPressed === "true";
  }

  loop(places) {
    byId("loop").setAttribute("d", places.length ? `M${places.join("L")}z` : "");
  }

  lasso(rows) {
    byId("lasso").ariaPressed = "false";
    this.choose({ title: "Lassoed texts", rows, lassoed: true });
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      const { view, lit, litGroups } = this;
      [view.width, view.height] = [byId("map").clientWidth, byId("map").clientHeight];
      this.dots.draw(view, this.colouring, lit, this.selection?.rows.length);
      byId("names").classList.toggle("tinted", this.colouring === this.data.byTopic);
      this.names.draw(view, lit && (({ kind, group }) => litGroups[kind].has(group)));
      this.point(this.pointed);
    });
  }
}

function start(data) {
  const app = new App(data);
  const { view } = app;
  const shown = data.all.length;
  const texts = shown < data.total ? `A random ${number(shown)} of ` : "";
  const topics = counted(new Set(data.topics.filter((topic) => topic >= 0)).size, "topic");
  byId("summary").textContent = `${texts}${counted(data.total, "text")} in ${topics}.`;

  const colourings = [data.byTopic, ...data.groupings];
  byId("colour-label").hidden = !data.groupings.length;
  byId("colour").append(...colourings.map(({ name }) => new Option(name)));
  byId("colour").selectedIndex = colourings.indexOf(app.colouring);
  byId("colour").onchange = ({ target }) => {
    app.colouring = app.split = colourings[target.selectedIndex];
    app.choose(app.selection);
  };
  let typing;
  byId("search").oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      const query = target.value.trim().slice(0, 500);
      app.choose(query ? { title: `“${clip(query, 80)}”`, ...search(data, query) } : null);
    }, 150);
  };
  byId("zoom-in").onclick = () => view.zoomBy(2);
  byId("zoom-out").onclick = () => view.zoomBy(1 / 2);
  byId("reset").onclick = () => view.reset();
  byId("lasso").onclick = () => {
    byId("lasso").ariaPressed = String(!app.lassoing());
  };
  for (const name in TABS) byId(`tab-${name}`).onclick = () => app.showTab(name);
  document.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    if (app.opened >= 0) app.close();
    else app.clear();
  };
  listen(byId("dots"), view, app);
  new ResizeObserver(() => app.redraw()).observe(byId("map"));
  app.showTab("topics");
  app.clear();
}

load().then(start, (error) => {
  byId("summary").textContent = `This file is damaged, or this browser is too old (${error.name}).`;
});
