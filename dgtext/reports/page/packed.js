// The data that a page holds as a file.

import { byId } from "./dom.js";

/** @param {string} text */
function unzipped(text) {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

async function unpacked() {
  const text = atob(byId("data").textContent ?? "");
  return JSON.parse(text.startsWith("{") ? text : await unzipped(text));
}

/** Hands the data over, or else says why it cannot be read. @param {(data: any) => void} start */
export function withData(start) {
  unpacked().then(start, (error) => {
    byId("summary").textContent =
      `This file is damaged, or this browser is too old (${error.name}).`;
  });
}
