// The pane beside the summary: one source at a time, with its strips and its player.

import { getLayout, getText } from "./api.js";
import { html, say, setCurrent } from "./dom.js";
import { countLeading } from "./offsets.js";
import { showPlayer } from "./player.js";
import { SourceText } from "./source-text.js";
import { showStrips } from "./strips.js";
import { sourceName } from "./wording.js";

export class SourcePane {
  position = 0;
  #spans = { sentences: [], scores: [], chapters: [], tones: [] };
  #opening;
  #leaving;
  #view;
  #revealed;

  /** `onPick` gets the index of the sentence whose highlight was clicked. */
  constructor(parts, job, signal, onPick) {
    Object.assign(this, { parts, job, signal, onPick });
    const { sources, language } = job.result;
    parts.text.lang = language;
    parts.picker.hidden = sources.length === 1;
    parts.picker.append(
      ...sources.map((source, value) => html("option", { value }, sourceName(source))),
    );
    parts.picker.onchange = () => this.#open(parts.picker.selectedIndex);
    parts.text.onscroll = () => this.#showPlace();
    parts.text.onclick = (event) => this.#clicked(event.target);
    const resizing = new ResizeObserver(() => this.#showPlace());
    resizing.observe(parts.text);
    signal.addEventListener("abort", () => resizing.disconnect());
    this.#open(0);
  }

  /** Replace any of `sentences`, `scores`, `chapters` and `tones`, for all the sources. */
  update(spans) {
    Object.assign(this.#spans, spans);
    if (!this.#view) return;
    const here = (name) => this.#spans[name].filter((span) => span.source === this.position);
    const sentences = this.#spans.sentences
      .map((sentence, index) => ({ ...sentence, index }))
      .filter((sentence) => sentence.source === this.position);
    if (spans.sentences) this.#view.text.highlight(sentences);
    this.#view.strips.draw(here("scores"), sentences, here("tones"));
    this.#view.player?.mark(sentences, here("chapters"));
    this.#showPlace();
  }

  async reveal(span) {
    await (span.source === this.position ? this.#opening : this.#open(span.source));
    if (!this.#view || span.source !== this.position) return;
    const { text, player } = this.#view;
    const mark = this.parts.text.querySelector(
      `mark[data-sentence="${this.#spans.sentences.indexOf(span)}"]`,
    );
    this.#revealed = span;
    setCurrent(this.parts.text, mark ?? text.blockAt(span.start).element);
    this.parts.source.scrollIntoView({ block: "nearest" });
    text.scrollTo(span.start);
    player?.playFrom(span.start_time);
    this.#showPlace();
  }

  #open(position) {
    this.#leaving?.abort();
    this.#leaving = new AbortController();
    this.position = this.parts.picker.selectedIndex = position;
    this.#view = this.#revealed = null;
    for (const part of ["player", "strips", "place"]) this.parts[part].replaceChildren();
    this.parts.text.replaceChildren(html("p", { class: "note" }, "Loading…"));
    this.#opening = this.#load(position, AbortSignal.any([this.signal, this.#leaving.signal]));
    return this.#opening;
  }

  async #load(position, signal) {
    const { parts, job } = this;
    let content, layout;
    try {
      [content, layout] = await Promise.all(
        [getText, getLayout].map((get) => get(job.id, position, signal)),
      );
    } catch (error) {
      const again = html(
        "button",
        { class: "link", onclick: () => this.#open(position) },
        "Load it again",
      );
      if (!signal.aborted)
        parts.text.replaceChildren(say(html("p", { class: "problem" }), error.message), again);
      return;
    }
    const text = new SourceText(parts.text, content, layout);
    const strips = showStrips(parts.strips, text.text.length, (offset) => text.scrollTo(offset));
    this.#view = { text, strips };
    parts.text.classList.toggle("playable", Boolean(layout.media_type));
    if (layout.media_type) {
      const { duration } = job.result.sources[position];
      const recording = { id: job.id, source: position, type: layout.media_type, duration };
      this.#view.player = showPlayer(parts.player, recording, {
        onTime: (time) => this.#markSpoken(time),
        onSeek: (time) => text.scrollTo(this.#blockSpokenAt(time).start),
      });
    }
    this.update(this.#spans);
  }

  #blockSpokenAt(time) {
    const { blocks } = this.#view.text;
    return blocks[Math.max(countLeading(blocks, (block) => block.start_time <= time) - 1, 0)];
  }

  /** The transcript follows the recording, unless the reader has scrolled elsewhere. */
  #markSpoken(time) {
    if (!this.#view) return;
    const [before, block] = [this.#view.spoken, this.#blockSpokenAt(time)];
    if (block === before) return;
    this.#view.spoken = block;
    before?.element.classList.remove("spoken");
    block.element.classList.add("spoken");
    const [top, bottom] = this.#view.text.visibleRange();
    const isNext = before && this.#view.text.blockAt(before.end) === block;
    if (isNext && before.end > top && before.start < bottom && block.end > bottom) {
      this.#view.text.scrollTo(block.start);
    }
  }

  #clicked(target) {
    if (!getSelection().isCollapsed) return;
    const mark = target.closest("mark");
    if (mark) {
      const index = Number(mark.dataset.sentence);
      setCurrent(this.parts.text, mark);
      this.onPick(index);
      this.#view.player?.playFrom(this.#spans.sentences[index].start_time);
    } else if (target.dataset.seconds) {
      this.#view.player?.playFrom(Number(target.dataset.seconds));
    }
  }

  #showPlace() {
    if (!this.#view?.text.blocks.length) return;
    const { text, strips } = this.#view;
    const [top, bottom] = text.visibleRange();
    strips.frame(top, bottom);
    const start = this.#revealed?.start;
    const page = text.pageAt(start >= top && start <= bottom ? start : (3 * top + bottom) / 4);
    const pages = this.job.result.sources[this.position].pages ?? text.pages.at(-1)?.number;
    this.parts.place.textContent = page ? `Page ${page} of ${pages}` : "";
  }
}
