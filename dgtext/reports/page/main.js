// The start of the page as a file, which holds its data.

/** @import { Coding, Texts } from "./types.js" */
import { App } from "./app.js";
import { byId } from "./dom.js";

/** @param {string} text */
function unzipped(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

/** @returns {Promise<{texts: Texts, coding: Coding}>} */
async function unpacked() {
  const text = atob(byId("data").textContent ?? "");
  return JSON.parse(text.startsWith("{") ? text : await unzipped(text));
}

unpacked().then(
  ({ texts, coding }) => new App(texts, coding).restore(),
  (error) => {
    byId("summary").textContent =
      `This file is damaged, or this browser is too old (${error.name}).`;
  },
);
