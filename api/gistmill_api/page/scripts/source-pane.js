// The pane beside the summary: one source at a time, with its strips and its player.

import { getLayout, getText } from "./api.js";
import { spanKey } from "./citing.js";
import { html } from "./dom.js";
import { linkOf, playsElsewhere, wasRead } from "./kinds.js";
import { Mentions } from "./mentions.js";
import { CodePoints, countLeading } from "./offsets.js";
import { showPlayer } from "./player.js";
import { sayError } from "./problems.js";
import { SourceText } from "./source-text.js";
import { showLegend, turnsOf } from "./speakers.js";
import { showStrips } from "./strips.js";
import { clock, sourceNames } from "./wording.js";

/** The `cited` spans as highlights, in order and apart. The `revealed` one overrides any other. */
function highlightsOf(cited, revealed) {
  const isClear = (span) => !revealed || span.end <= revealed.start || span.start >= revealed.end;
  let reached = 0;
  return [...cited.filter(isClear), ...(revealed ? [revealed] : [])]
    .sort((one, other) => one.start - other.start)
    .filter((span) => span.start >= reached && (reached = span.end))
    .map((span) => ({ ...span, key: spanKey(span), isCurrent: span === revealed }));
}

/** `#t=` is the web's own way to name a moment of a recording. */
function watchLink(source, time) {
  const href = Object.assign(linkOf(source), { hash: `t=${Math.floor(time)}` });
  return html("a", { href, target: "_blank" }, `Watch from ${clock(time)}`);
}

export class SourcePane {
  position = 0;
  #spans = { cited: [], scores: [], chapters: [], sentiments: [] };
  #opening;
  #leaving;
  #view;
  #revealed;
  #mentions;
  #texts = new Map();

  /** `onPick` gets the span whose highlight was clicked. */
  constructor(parts, job, signal, onPick) {
    Object.assign(this, { parts, job, signal, onPick });
    const { sources, language } = job.result;
    this.#mentions = new Mentions(parts.mentions);
    parts.text.lang = language;
    parts.picker.hidden = sources.length === 1;
    parts.picker.append(
      ...sourceNames(sources).map((name, value) =>
        html("option", { value, disabled: wasRead(sources[value]) ? null : "" }, name),
      ),
    );
    parts.picker.onchange = () => this.#open(parts.picker.selectedIndex);
    parts.text.onscroll = () => this.#showPlace();
    parts.text.onclick = (event) => this.#clicked(event.target);
    const resizing = new ResizeObserver(() => this.#showPlace());
    resizing.observe(parts.text);
    signal.addEventListener("abort", () => resizing.disconnect());
    this.#open(sources.findIndex(wasRead));
  }

  /** Replace any of `cited`, `scores`, `chapters` and `sentiments`, for all the sources. */
  update(spans) {
    Object.assign(this.#spans, spans);
    if (spans.cited) this.#revealed = null;
    if (!this.#view) return;
    const cited = this.#here("cited");
    this.#highlight();
    this.#view.strips.draw(this.#here("scores"), cited, this.#here("sentiments"));
    this.#view.player?.mark(cited, this.#here("chapters"));
    this.#showPlace();
  }

  /** Scroll to `span`, mark it, and play it. Of a whole section, only the first block is marked. */
  async reveal(span) {
    if (!(await this.#turnTo(span.source))) return;
    this.#revealed = span;
    this.#highlight();
    this.#view.text.scrollTo(span.start);
    this.#view.player?.playFrom(span.start_time ?? this.#view.text.blockAt(span.start).start_time);
    this.#showPlace();
  }

  /** Mark each mention of `words`, and go to the first. */
  find(words) {
    this.#mentions.find(words);
  }

  /** The mentions last while they are the `query`. If this source has none, `sentences` may. */
  keepFinding(query, sentences) {
    if (query !== this.#mentions.words) return this.find("");
    const elsewhere = this.#mentions.firstElsewhere(sentences);
    if (elsewhere) this.#turnTo(elsewhere.source);
  }

  /** Where the reader is, to `resume` from once the pane has been made again. */
  bookmark() {
    const { text, player } = this.#view;
    const [top, bottom] = text.visibleRange();
    return {
      source: this.position,
      offset: Math.round(top + (bottom - top) / 5),
      moment: player?.moment(),
    };
  }

  async resume({ source, offset, moment }) {
    if (!(await this.#turnTo(source))) return;
    this.#view.text.scrollTo(offset);
    this.#view.player?.resume(moment);
  }

  /** The text of a source, as CodePoints. It is fetched once. */
  textOf(source) {
    if (!this.#texts.has(source)) {
      const fetching = getText(this.job.id, source, this.signal);
      fetching.catch(() => this.#texts.delete(source));
      this.#texts.set(
        source,
        fetching.then((content) => new CodePoints(content)),
      );
    }
    return this.#texts.get(source);
  }

  async #turnTo(source) {
    await (source === this.position && this.#opening ? this.#opening : this.#open(source));
    return this.#view && source === this.position;
  }

  #here(name) {
    return this.#spans[name].filter((span) => span.source === this.position);
  }

  #highlight() {
    const { text } = this.#view;
    const section = this.#revealed?.isSection && text.blockAt(this.#revealed.start).element;
    this.#view.section?.removeAttribute("aria-current");
    this.#view.section = section || null;
    this.#view.section?.setAttribute("aria-current", "true");
    text.mark("cited", highlightsOf(this.#here("cited"), section ? null : this.#revealed));
  }

  #open(position) {
    this.#leaving?.abort();
    this.#leaving = new AbortController();
    this.position = this.parts.picker.selectedIndex = position;
    this.#view = this.#revealed = null;
    this.#mentions.markIn(null);
    for (const part of ["player", "legend", "strips", "place"]) this.parts[part].replaceChildren();
    this.parts.text.replaceChildren(html("p", { class: "note" }, "Loading…"));
    this.#opening = this.#load(position, AbortSignal.any([this.signal, this.#leaving.signal]));
    return this.#opening;
  }

  async #load(position, signal) {
    const { parts, job } = this;
    let content, layout;
    try {
      [content, layout] = await Promise.all([
        this.textOf(position),
        getLayout(job.id, position, signal),
      ]);
      signal.throwIfAborted();
    } catch (error) {
      if (signal.aborted) return;
      this.#opening = null;
      const problem = html("div", { class: "problem" });
      parts.text.replaceChildren(sayError(problem, error, () => this.#open(position)));
      return;
    }
    const text = new SourceText(parts.text, content, layout);
    const strips = showStrips(parts.strips, text.text.length, (offset) => text.scrollTo(offset));
    this.#view = { text, strips };
    showLegend(parts.legend, layout.blocks);
    parts.text.classList.toggle("playable", Boolean(layout.media_type));
    if (layout.media_type) {
      const { duration } = job.result.sources[position];
      const recording = {
        id: job.id,
        source: position,
        type: layout.media_type,
        duration,
        turns: turnsOf(layout.blocks, duration),
      };
      this.#view.player = showPlayer(parts.player, recording, {
        onTime: (time) => this.#markSpoken(time),
        onSeek: (time) => text.scrollTo(this.#blockSpokenAt(time).start),
      });
    }
    this.#mentions.markIn(text);
    this.update({});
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
    const key = target.closest("mark")?.dataset.span;
    const span = this.#spans.cited.find((one) => spanKey(one) === key);
    const seconds = span?.start_time ?? target.closest("[data-seconds]")?.dataset.seconds;
    if (seconds != null) this.#view.player?.playFrom(Number(seconds));
    if (!span) return;
    this.#revealed = span;
    this.#highlight();
    this.onPick(span);
  }

  #showPlace() {
    if (!this.#view?.text.blocks.length) return;
    const { text, strips } = this.#view;
    const [top, bottom] = text.visibleRange();
    strips.frame(top, bottom);
    const isInView = this.#revealed?.start >= top && this.#revealed.start <= bottom;
    const { start, start_time } = isInView ? this.#revealed : { start: (3 * top + bottom) / 4 };
    const source = this.job.result.sources[this.position];
    const page = text.pageAt(start);
    const pages = source.pages ?? (!text.parts.length && text.pages.at(-1)?.number);
    this.parts.place.replaceChildren(page ? `Page ${page}${pages ? ` of ${pages}` : ""}` : "");
    if (playsElsewhere(source))
      this.parts.place.append(watchLink(source, start_time ?? text.blockAt(start).start_time));
  }
}
