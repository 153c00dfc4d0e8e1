// Elements are built, never parsed, so that the users' text stays text.

export const byId = (id) => document.getElementById(id);

export function el(tag, { style, ...properties }, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.style, style);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (onclick, className, ...children) =>
  el("button", { type: "button", className, onclick }, ...children);

export const soft = (...children) => el("span", { className: "soft", dir: "auto" }, ...children);

export const number = (n) => n.toLocaleString("en");

export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export function percent(part, whole) {
  const share = (100 * part) / whole;
  if (share > 0 && share < 0.1) return "<0.1%";
  return `${share.toFixed(share < 10 || (share > 99 && share < 100) ? 1 : 0)}%`;
}

export function clip(text, most) {
  const start = text
    .slice(0, 4 * most)
    .replace(/\s+/g, " ")
    .trim();
  if (start.length <= most && text.length <= 4 * most) return start;
  return `${start.slice(0, most).replace(/[\ud800-\udbff]$/, "")}…`;
}

// A list that shows some of its items, and more on request.
export function paged(items, render, step) {
  const list = el("ul", {});
  const more = button(() => grow()?.firstChild.focus(), "", "Show more");
  const grow = () => {
    const next = items.slice(list.children.length, list.children.length + step);
    const nodes = next.map((item) => el("li", {}, render(item)));
    list.append(...nodes);
    if (list.children.length === items.length) more.parentNode.remove();
    return nodes[0];
  };
  const whole = el("div", {}, list, el("div", { className: "actions" }, more));
  grow();
  return whole;
}
