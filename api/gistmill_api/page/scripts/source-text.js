// A source's text, with its pages, times and highlights. Blocks are grouped into sheets that the
// browser lays out only when they near the screen, so a long book costs little more than a page.

import { html } from "./dom.js";
import { countLeading } from "./offsets.js";
import { coloursOf, speakerButton } from "./speakers.js";
import { clock, directionOf, sentAt } from "./wording.js";

const SHEET_CHARACTERS = 5000;
const CHARACTERS_PER_LINE = 70;
// More than fill a screen, on each side of the one that is scrolled to.
const NEAR_SHEETS = 2;
const PARAGRAPH = /\S[^]*?(?=\n\s*\n|$)/gu;

/** Cut a block longer than a sheet at a line, a sentence or a word, the first that it has. */
function* pieces(block, text) {
  let { start } = block;
  while (block.end - start > SHEET_CHARACTERS) {
    const stretch = text.slice(start, start + SHEET_CHARACTERS);
    const [piece] = stretch.match(/^[^]{1000,}\n|^[^]{1000,}[.。।]\s|^[^]{1000,}[\s。]/u) ?? [
      stretch,
    ];
    const end = start + [...piece].length;
    yield { ...block, start, end };
    start = end;
  }
  yield { ...block, start };
}

const overlapping = (spans, { start, end }) =>
  spans.slice(
    countLeading(spans, (span) => span.end <= start),
    countLeading(spans, (span) => span.start < end),
  );

/** The last of the `starts` that `offset` has reached. */
const lastBy = (starts, offset) => starts[countLeading(starts, ({ start }) => start <= offset) - 1];

/** The nodes for a stretch: `inner` gives those of any part, and `wrap` encloses each of `spans`. */
const wrapping = (spans, wrap, inner) => (start, end) => {
  const nodes = [];
  for (const span of start < end ? overlapping(spans, { start, end }) : []) {
    const [from, to] = [Math.max(span.start, start), Math.min(span.end, end)];
    nodes.push(...inner(start, from), wrap(span, inner(from, to)));
    start = to;
  }
  return [...nodes, ...inner(start, end)];
};

const partLabel = ({ attachment, sent_at }) =>
  attachment ? `Attached: ${attachment}` : sent_at && sentAt(sent_at, "short");

const citation = ({ key, isCurrent }, nodes) =>
  html("mark", { "data-span": key, "aria-current": isCurrent || null }, ...nodes);

const mention = (span, nodes) => html("span", { class: "mention" }, ...nodes);

/** The box of the character that is `units` into the text of `element`. */
function boxAt(element, units) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); units -= node.length) {
    if (units >= node.length) continue;
    const range = new Range();
    range.setStart(node, units);
    range.setEnd(node, node.length);
    return range.getClientRects()[0];
  }
}

export class SourceText {
  #sheets = [];
  #layers = { cited: [], mentions: [] };
  #laidOut = [];

  constructor(scroller, content, layout) {
    this.scroller = scroller;
    this.text = content;
    this.pages = layout.pages;
    this.parts = layout.parts;
    const blocks = layout.blocks.length ? layout.blocks : this.text.find(PARAGRAPH);
    this.colours = coloursOf(blocks);
    this.blocks = blocks.flatMap((block) => [...pieces(block, this.text)]);
    scroller.classList.toggle("as-typed", !layout.blocks.length);
    scroller.classList.toggle(
      "with-margin",
      this.pages.length > 0 || this.blocks[0]?.start_time != null,
    );
    scroller.replaceChildren();
    for (const [index, block] of this.blocks.entries()) this.#add(block, this.blocks[index - 1]);
    for (const { element, blocks } of this.#sheets) {
      const lines = (blocks.at(-1).end - blocks[0].start) / CHARACTERS_PER_LINE + blocks.length;
      element.style.containIntrinsicBlockSize = `auto ${Math.ceil(lines)}lh`;
      scroller.append(element);
    }
    scroller.scrollTop = 0;
  }

  #add(block, previous) {
    let sheet = this.#sheets.at(-1);
    if (!sheet || block.start - sheet.blocks[0].start >= SHEET_CHARACTERS) {
      sheet = { element: html("div", { class: "sheet" }), blocks: [] };
      this.#sheets.push(sheet);
    }
    block.pages = this.pages.slice(
      countLeading(this.pages, (page) => page.start < (previous?.end ?? 0)),
      countLeading(this.pages, (page) => page.start < block.end),
    );
    block.element = html(block.kind === "heading" ? "h3" : "p", {
      class: block.kind,
      dir: directionOf(this.text.slice(block.start, block.end)),
      "data-time": block.start_time == null ? null : clock(block.start_time),
      "data-seconds": block.start_time,
    });
    block.sheet = this.#sheets.length - 1;
    this.#write(block);
    sheet.blocks.push(block);
    const byline = this.#byline(block, previous);
    if (byline.length) sheet.element.append(html("div", { class: "byline" }, ...byline));
    sheet.element.append(block.element);
  }

  /** Who speaks, and when a message was sent or what its attachment is called, where they change. */
  #byline({ start, speaker }, previous) {
    const part = lastBy(this.parts, start);
    const opens = part && part.start > (previous?.start ?? -1);
    const label = opens && partLabel(part);
    return [
      // The keyboard reaches each speaker once, in the legend.
      speaker &&
        (opens || speaker !== previous?.speaker) &&
        speakerButton(speaker, this.colours.get(speaker), { tabindex: -1 }),
      label && html("span", { class: "note", "data-label": label }),
    ].filter(Boolean);
  }

  /** The text from `start` to `end`, with a label in the margin where a page begins. */
  #run(block, start, end) {
    const nodes = [];
    const startOf = (page) => Math.max(page.start, block.start);
    const pages = block.pages.filter((page) => startOf(page) >= start && startOf(page) < end);
    for (const [index, page] of pages.entries()) {
      const isBlank = pages[index + 1] && startOf(pages[index + 1]) === startOf(page);
      if (isBlank) continue;
      nodes.push(this.text.slice(start, startOf(page)), html("span", { "data-page": page.number }));
      start = startOf(page);
    }
    return [...nodes, this.text.slice(start, end)].filter(Boolean);
  }

  #write(block) {
    const plain = (start, end) => this.#run(block, start, end);
    const { cited, mentions } = this.#layers;
    const marked = wrapping(cited, citation, wrapping(mentions, mention, plain));
    block.element.replaceChildren(...marked(block.start, block.end));
  }

  /**
   * Make these the `cited` spans or the `mentions`. They are in order, and do not overlap. Only the
   * blocks where something changes are written again.
   */
  mark(layer, spans) {
    const identity = ({ start, end, isCurrent }) => `${start} ${end} ${isCurrent}`;
    const changed = [...Map.groupBy([...this.#layers[layer], ...spans], identity).values()]
      .filter((alike) => alike.length === 1)
      .flatMap(([span]) => overlapping(this.blocks, span));
    this.#layers[layer] = spans;
    for (const block of new Set(changed)) this.#write(block);
  }

  blockAt(offset) {
    return this.blocks[
      Math.min(
        countLeading(this.blocks, (block) => block.end <= offset),
        this.blocks.length - 1,
      )
    ];
  }

  /** In a conversation, only some attachments have pages. */
  pageAt(offset) {
    const page = lastBy(this.pages, offset);
    if (!this.parts.length) return (page ?? this.pages[0])?.number;
    return page?.start >= lastBy(this.parts, offset)?.start ? page.number : undefined;
  }

  /** Bring the text at `offset` to the upper part of the pane. */
  scrollTo(offset) {
    const block = this.blockAt(offset);
    // A sheet far from the screen has only an estimated height, which would put the text elsewhere.
    for (const { element } of this.#laidOut) element.classList.remove("near");
    this.#laidOut = this.#sheets.slice(
      Math.max(block.sheet - NEAR_SHEETS, 0),
      block.sheet + NEAR_SHEETS + 1,
    );
    for (const { element } of this.#laidOut) element.classList.add("near");
    const units = this.text.slice(block.start, Math.max(offset, block.start)).length;
    const box = boxAt(block.element, units) ?? block.element.getBoundingClientRect();
    const top = this.scroller.getBoundingClientRect().top + this.scroller.clientHeight / 5;
    this.scroller.scrollTop += box.top - top;
  }

  /** The offsets at the top and the bottom of the pane. */
  visibleRange() {
    const offsetAt = (height) => {
      const reached = (items) =>
        items[
          Math.max(
            countLeading(items, ({ element }) => element.getBoundingClientRect().top <= height) - 1,
            0,
          )
        ];
      const block = reached(reached(this.#sheets).blocks);
      const box = block.element.getBoundingClientRect();
      const share = Math.min(Math.max((height - box.top) / (box.height || 1), 0), 1);
      return block.start + share * (block.end - block.start);
    };
    const pane = this.scroller.getBoundingClientRect();
    return [offsetAt(pane.top), offsetAt(pane.bottom)];
  }
}
