// Who speaks in a recording or a transcript: a lane along its timeline, and names to change.

import { html } from "./dom.js";
import { askName } from "./renaming.js";

const COLOURS = 8;
const MOST_LISTED = 12;

/** Each speaker's colour, in the order that they first speak. */
export function coloursOf(blocks) {
  const names = new Set(blocks.map((block) => block.speaker).filter(Boolean));
  return new Map([...names].map((name, index) => [name, `voice-${index % COLOURS}`]));
}

/** The stretches of time in which one person speaks. */
export function turnsOf(blocks, duration) {
  const colours = coloursOf(blocks);
  const firsts = blocks.filter((block, index) => block.speaker !== blocks[index - 1]?.speaker);
  return firsts.map(({ speaker, start_time }, index) => ({
    speaker,
    colour: colours.get(speaker),
    start_time,
    end_time: firsts[index + 1]?.start_time ?? duration,
  }));
}

/** The name is generated content, so that copied text is the source's alone. */
export const speakerButton = (name, colour, attributes) =>
  html("button", {
    class: `speaker ${colour}`,
    "data-name": name,
    "aria-label": `Rename ${name}`,
    title: "Rename",
    ...attributes,
  });

/** `onRename(before, after)` is called for any speaker's button under `root`. */
export function offerRenaming(root, onRename) {
  root.addEventListener("click", async ({ target }) => {
    if (!target.matches(".speaker")) return;
    const name = await askName(target, target.dataset.name, "Speaker's name");
    if (name) await onRename(target.dataset.name, name);
  });
}

export function showLegend(parent, blocks) {
  const listed = [...coloursOf(blocks)].slice(0, MOST_LISTED);
  parent.replaceChildren(...listed.map(([name, colour]) => speakerButton(name, colour)));
}
