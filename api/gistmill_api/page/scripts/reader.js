// A finished job: the summary beside its source, and the controls that change it.

import { Adjuster } from "./adjusting.js";
import { summarizeAgain } from "./api.js";
import { showControls } from "./controls.js";
import { html, mount, say, sayError, setCurrent } from "./dom.js";
import { showExports } from "./exports.js";
import { showChapters, showKeywords, showSentiment } from "./insights.js";
import { showProgress } from "./progress.js";
import { showReel } from "./reel.js";
import { storedOptions, storeOptions } from "./session.js";
import { SourcePane } from "./source-pane.js";
import { showSummary, sizeOf } from "./summary.js";
import { showTabs } from "./tabs.js";
import { clock, count, languageName } from "./wording.js";

const isTimed = (source) => source.duration != null;

// Subtitles and written transcripts have times too.
const WRITTEN = ["srt", "vtt", "sbv", "ass", "txt"];
const isRecording = (source) => isTimed(source) && !WRITTEN.includes(source.format);

function linkTo({ name }) {
  if (!/^https?:\/\//i.test(name) || !URL.canParse(name)) return null;
  return html("a", { href: name, target: "_blank" }, new URL(name).host);
}

function factsOf({ sources, language }) {
  const total = (name) => sources.reduce((sum, source) => sum + (source[name] ?? 0), 0);
  const facts = [
    ...(sources.length > 1
      ? [count(sources.length, "source")]
      : [linkTo(sources[0]), sources[0].author]),
    total("pages") && count(total("pages"), "page"),
    total("duration") && clock(total("duration")),
    count(total("words"), "word"),
    languageName(language),
  ];
  return facts.filter(Boolean).map((fact) => html("bdi", {}, fact));
}

/** What does not change with the summary's length is fetched once, after the summary is shown. */
async function fetchInsights(job, signal) {
  const include = job.result.language === "en" ? ["chapters", "sentiment"] : ["chapters"];
  const options = { include, language: job.options.language, sentences: 1 };
  return (await summarizeAgain(job.id, options, signal)).result;
}

export function showReader(main, job, onDelete, signal) {
  const parts = mount(main, "reader");
  const { sources } = job.result;
  parts.title.textContent = (sources.length === 1 && sources[0].title) || job.name;
  parts.facts.append(...factsOf(job.result));
  parts.remove.onclick = onDelete;

  const tabs = showTabs(parts);
  const reel = showReel(parts.reel, job.id, parts.title.textContent, signal);
  parts.reel.hidden = !sources.every(isRecording);
  const pane = new SourcePane(parts, job, signal, (index) => {
    const button = parts.sentences.querySelector(`[data-sentence="${index}"]`);
    tabs.open("summary");
    setCurrent(parts.pane, button);
    button?.scrollIntoView({ block: "nearest" });
  });
  const exports = showExports(parts, job, () => pane.position, signal);
  const controls = showControls(parts.controls, job.options, {
    isRead: true,
    isHeard: sources.some(isRecording),
    isTimed: sources.every(isTimed),
    onChange: adjust,
  });

  /** A click handler that shows `span` in the source. */
  const revealing = (span) => (event) => {
    setCurrent(parts.pane, event.currentTarget);
    pane.reveal(span);
  };
  parts.back.onclick = () => {
    const target =
      parts.pane.querySelector(".tab:not([hidden]) [aria-current]") ??
      parts.pane.querySelector("button");
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "center" });
  };

  function ask(query) {
    controls.choose({ ...controls.read(), query });
    parts.controls.scrollIntoView({ block: "nearest" });
  }

  let progress, shown;
  const listener = {
    onResult(answer, options) {
      const { result } = answer;
      say(parts.problem);
      // Leaving the question box repeats its choice, and a redraw would swallow the click that left it.
      if (answer === shown?.answer) return;
      if (options.query !== shown?.options.query) parts.summary.scrollTop = 0;
      shown = { answer, options };
      showSummary(parts, result, revealing);
      showKeywords(parts, result, options.query, ask);
      controls.fitTo(result);
      pane.update({ sentences: result.sentences });
      exports.setSummary(answer, options);
      reel.setOptions(options);
    },
    onScores(scores) {
      pane.update({ scores });
      parts.size.textContent = sizeOf(shown.answer.result, scores);
      if (scores.length) controls.endAt(scores.length);
    },
    onProgress(running) {
      progress ??= showProgress(parts.meter, () => {
        adjuster.cancel();
        storeOptions(job.id, shown.options);
        controls.write(shown.options);
      });
      progress.showJob(running);
    },
    onError: (error) => sayError(parts.problem, error),
    onIdle() {
      progress = null;
      parts.meter.replaceChildren();
      parts.sentences.ariaBusy = false;
    },
  };

  function adjust(options) {
    tabs.open("summary");
    storeOptions(job.id, options);
    parts.sentences.ariaBusy = true;
    adjuster.adjust(options);
  }

  const adjuster = new Adjuster(job, controls.read(), listener, signal);
  const adjusted = storedOptions(job.id);
  if (adjusted) controls.choose(adjusted);

  fetchInsights(job, signal).then(({ chapters, sentiment }) => {
    if (chapters.length > 1) {
      showChapters(parts.chapters, chapters, job.result, revealing);
      pane.update({ chapters });
      tabs.offer("chapters");
    }
    if (sentiment) {
      showSentiment(parts.sentiment, sentiment, job.result, revealing);
      pane.update({ tones: sentiment.sections });
      tabs.offer("sentiment");
    }
  });
}
