// What stands beside the map. `app` holds the state, and the actions that change it.

import { chart } from "./charts.js";
import { duplicateGroups, sizes } from "./data.js";
import { button, clip, counted, el, number, paged, percent, soft } from "./dom.js";
import { key } from "./dots.js";
import { download } from "./download.js";

const SNIPPET = 200;
const MOST_UNUSUAL = 200;
const HELP =
  "Each point is a text, and similar texts lie close together. Click a point or a name. " +
  "Zoom in for the topics.";

const note = (text) => el("p", { className: "soft" }, text);
const actions = (...buttons) => el("div", { className: "actions" }, ...buttons);

// A text's opening; for a search, the part around the first match.
export function snippet(text, pattern) {
  const at = pattern ? text.search(pattern) : 0;
  const start = at > SNIPPET / 2 ? `…${text.slice(at - 40).replace(/^\S{0,20}\s/, "")}` : text;
  return el("span", { dir: "auto" }, ...marked(clip(start, SNIPPET) || "(empty)", pattern));
}

function marked(text, pattern) {
  const parts = pattern ? text.split(pattern) : [text];
  const most = 400;
  const first = parts.slice(0, most).map((part, i) => (i % 2 ? el("mark", {}, part) : part));
  return [...first, parts.slice(most).join("")];
}

export function caption(groups, row) {
  return soft(key(groups, groups.codes[row]), clip(groups.names[groups.codes[row]], 80));
}

function textItem(app, row, pattern, captioned = true) {
  const { data } = app;
  const parts = [snippet(data.texts[row], pattern), captioned && caption(data.byTopic, row)];
  const item = button(() => app.open(row, item), "item", ...parts);
  item.onpointerenter = item.onfocus = () => app.point(row);
  item.onpointerleave = item.onblur = () => app.point(-1);
  return item;
}

export function topicList(app) {
  const { byTopic, all, topicPhrases, topicNames, themeNames, topicThemes } = app.data;
  const counts = sizes(byTopic, all);
  const item = (topic) => {
    const name = el("b", { dir: "auto" }, topicNames[topic]);
    const size = soft(number(counts[topic]));
    const line = el("span", { className: "line" }, key(byTopic, topic), name, size);
    const named = topicNames[topic].split(", ");
    const phrases = topicPhrases[topic].filter((phrase) => !named.includes(phrase)).join(", ");
    const own = button(() => app.toggleTopic(topic), "item", line, soft(phrases));
    own.dataset.topic = topic;
    return own;
  };
  const filled = [...counts.keys()].filter((topic) => counts[topic]);
  return themeNames.flatMap((name, position) => {
    const theme = position < themeNames.length - 1 ? position : -1;
    const topics = filled.filter((topic) => topicThemes[topic] === theme);
    if (!topics.length) return [];
    return [el("h3", { dir: "auto" }, name), paged(topics, item, topics.length)];
  });
}

export function unusualList(app) {
  const { all, unusual } = app.data;
  const ranked = all.filter((row) => unusual[row] !== null).sort((a, b) => unusual[b] - unusual[a]);
  const rows = ranked.slice(0, Math.min(MOST_UNUSUAL, Math.ceil(ranked.length / 10)));
  return [
    note("The texts that lie farthest from their neighbours, most unusual first."),
    button(() => app.choose({ title: "The most unusual texts", rows }), "", "Show on the map"),
    paged(rows, (row) => textItem(app, row), 30),
  ];
}

export function duplicateList(app) {
  const groups = duplicateGroups(app.data);
  const rule = `share at least ${Math.round(100 * app.data.threshold)}% of their words`;
  const item = ({ size, rows }) => {
    const parts = [el("b", {}, counted(size, "text")), snippet(app.data.texts[rows[0]])];
    return button(() => app.choose({ title: "Near-duplicates", rows }), "item", ...parts);
  };
  if (!groups.length) return [note(`No texts ${rule}.`)];
  return [
    note(`${counted(groups.length, "group")} of texts that ${rule}.`),
    paged(groups, item, 30),
  ];
}

function splitView(app, selection) {
  const { data } = app;
  const options =
    selection.topic === undefined ? [data.byTopic, ...data.groupings] : data.groupings;
  if (!options.length || !selection.rows.length) return null;
  const body = el("div", {});
  const menu = el(
    "select",
    { ariaLabel: "Split by" },
    ...options.map(({ name }) => new Option(name)),
  );
  const draw = () => {
    const groups = options[menu.selectedIndex];
    const narrow = (group) => app.narrow(groups, group);
    body.replaceChildren(chart(groups, selection.rows, groups === app.colouring, narrow));
  };
  menu.selectedIndex = Math.max(options.indexOf(app.split), 0);
  menu.onchange = () => {
    app.split = options[menu.selectedIndex];
    draw();
  };
  draw();
  return el(
    "div",
    { id: "split" },
    el("h3", {}, "By ", options.length > 1 ? menu : options[0].name),
    body,
  );
}

export function selectionView(app) {
  const { data } = app;
  const selection = app.selection ?? { title: "All texts", rows: data.all };
  const { title, rows, topic, pattern } = selection;
  const share = app.selection ? `, ${percent(rows.length, data.all.length)} of all` : "";
  const captioned = topic === undefined;
  return [
    el("h2", { dir: "auto" }, title),
    el("p", { id: "count" }, counted(rows.length, "text") + share),
    note(app.selection ? (selection.about ?? "") : HELP),
    actions(
      rows.length && button(() => download(data, rows), "", "Download CSV"),
      app.selection && button(() => app.clear(), "", "Clear"),
    ),
    splitView(app, selection),
    app.selection && rows.length && el("h3", {}, "Texts"),
    app.selection && paged(rows, (row) => textItem(app, row, pattern, captioned), 30),
  ];
}

export function textView(app, row) {
  const { data } = app;
  const near = data.near[row].filter((other) => other >= 0);
  const copies = data.duplicateSizes[data.duplicates[row]];
  const group = () => data.all.filter((other) => data.duplicates[other] === data.duplicates[row]);
  const facts = [
    ["Topic", data.topicNames.at(data.topics[row])],
    ...(data.details[row] < 0 ? [] : [["Finer topic", data.detailNames[data.details[row]]]]),
    ...data.columns.map(({ name, cells }) => [name, cells[row]]),
  ];
  const whole = marked(data.texts[row], app.selection?.pattern);
  return [
    el("h2", {}, `Text ${number(data.rows[row] + 1)}`),
    actions(
      button(() => app.close(), "", "Back"),
      button(() => app.chooseTopic(data.byTopic.codes[row]), "", "Its topic"),
      copies &&
        button(
          () => app.choose({ title: "Near-duplicates", rows: group() }),
          "",
          counted(copies - 1, "near-duplicate"),
        ),
    ),
    el("p", { className: "whole", dir: "auto" }, ...whole),
    el("dl", {}, ...facts.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, value)])),
    near.length && el("h3", {}, "Most similar texts"),
    paged(near, (other) => textItem(app, other), near.length),
  ];
}
