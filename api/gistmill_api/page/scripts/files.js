// The files chosen for a summary.

import { html, icon } from "./dom.js";
import { bytes } from "./wording.js";

/** A browser's hold on a file ends when the file is saved again or moved. A folder gives none. */
const isReadable = (file) =>
  file
    .stream()
    .getReader()
    .read()
    .then(
      () => true,
      () => false,
    );

export async function checkReadable(files) {
  for (const file of files) {
    if (await isReadable(file)) continue;
    throw new Error(
      `${file.name} has changed since it was chosen, or is a folder. Choose it again, or remove it.`,
    );
  }
}

/**
 * Two files may share a name. An added one takes its namesake's place only if that is the same
 * file, can no longer be read, or `hasFailed` and so has presumably been mended.
 */
export async function withAdded(files, added, hasFailed) {
  const kept = [];
  for (const file of files) {
    const namesake = added.find(({ name }) => name === file.name);
    const isSame = namesake?.size === file.size && namesake.lastModified === file.lastModified;
    if (!namesake || !(isSame || hasFailed || !(await isReadable(file)))) kept.push(file);
  }
  return [...kept, ...added];
}

export function fileChip(file, onclick) {
  const remove = html(
    "button",
    { type: "button", class: "button quiet", "aria-label": `Remove ${file.name}`, onclick },
    icon("close"),
  );
  const size = html("span", { class: "note" }, bytes(file.size));
  return html("li", {}, html("bdi", {}, file.name), size, remove);
}
