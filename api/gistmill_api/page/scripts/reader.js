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
import { showSummary } from "./summary.js";
import { showTabs } from "./tabs.js";
import { clock, count, languageName } from "./wording.js";

// Subtitles and written transcripts have a duration too.
const isRecording = ({ duration, format }) =>
  duration != null && !["srt", "vtt", "txt"].includes(format);

function factsOf({ sources, language }) {
  const total = (name) => sources.reduce((sum, source) => sum + (source[name] ?? 0), 0);
  const facts = [
    sources.length > 1 ? count(sources.length, "source") : sources[0].author,
    total("pages") && count(total("pages"), "page"),
    total("duration") && clock(total("duration")),
    count(total("words"), "word"),
    languageName(language),
  ];
  return facts.filter(Boolean).map((fact) => html("bdi", {}, fact));
}

/** What does not change with the summary's length is fetched once, after the summary is shown. */
async function fetchInsights(job, signal) {
  const { scores, language } = job.result;
  const include = ["chapters", language === "en" && "sentiment", !scores && "scores"].filter(
    Boolean,
  );
  const options = { include, language: job.options.language, sentences: 1 };
  if (!scores && !job.result.generated)
    Object.assign(options, { method: job.result.method, query: job.options.query });
  return (await summarizeAgain(job.id, options, signal)).result;
}

export function showReader(main, job, onDelete, signal) {
  const parts = mount(main, "reader");
  const { sources } = job.result;
  const isTimed = job.result.sentences.every((sentence) => sentence.start_time != null);
  const isHeard = sources.some(isRecording);
  parts.title.textContent =
    sources.length > 1
      ? `${job.name} and ${sources.length - 1} more`
      : sources[0].title || job.name;
  parts.facts.append(...factsOf(job.result));
  parts.remove.onclick = onDelete;

  const tabs = showTabs(parts);
  const reel = showReel(parts.reel, job.id, parts.title.textContent, signal);
  const pane = new SourcePane(parts, job, signal, {
    onPick(index) {
      const button = parts.sentences.querySelector(`[data-sentence="${index}"]`);
      tabs.open("summary");
      setCurrent(parts.pane, button);
      button?.scrollIntoView({ block: "nearest" });
    },
    onRecording: () => (parts.reel.hidden = false),
  });
  const exports = showExports(parts, job, { isTimed, shownSource: () => pane.position, signal });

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

  let controls, progress, shown;
  const listener = {
    onResult(answer, options, scores) {
      const { result } = answer;
      say(parts.problem);
      // Leaving the question box repeats its choice, and a redraw would swallow the click that left it.
      if (answer === shown?.answer) return;
      shown = { answer, options, scores };
      showSummary(parts, result, revealing);
      showKeywords(parts, result, options.query, (query) => controls.ask(query));
      controls.fitTo(result, scores?.length);
      pane.update({ sentences: result.sentences, ...(scores && { scores }) });
      exports.setSummary(answer, options);
      reel.setOptions(options);
    },
    onProgress(running) {
      progress ??= showProgress(parts.meter, () => {
        adjuster.cancel();
        storeOptions(job.id, shown.options);
        setControls(shown.options);
        controls.fitTo(shown.answer.result, shown.scores?.length);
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

  function setControls(options) {
    const settings = { isRead: true, isHeard, isTimed, onChange: adjust };
    controls = showControls(parts.controls, options, settings);
  }

  setControls(job.options);
  const original = controls.read();
  const adjusted = storedOptions(job.id);
  if (adjusted) setControls(adjusted);
  const adjuster = new Adjuster(job, original, listener, signal);
  if (adjusted) adjust(controls.read());

  fetchInsights(job, signal).then(({ chapters, sentiment, scores }) => {
    if (scores && !pane.hasScores) pane.update({ scores });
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
