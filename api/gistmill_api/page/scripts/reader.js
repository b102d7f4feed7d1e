// A finished job: the summary beside its source, and the controls that change it.

import { Adjuster } from "./adjusting.js";
import { changeJob, getJob } from "./api.js";
import { citing } from "./citing.js";
import { showControls } from "./controls.js";
import { mount, setCurrent } from "./dom.js";
import { showExports } from "./exports.js";
import { showExtras } from "./extras.js";
import { firstTab } from "./goals.js";
import { showHeading } from "./heading.js";
import { confirmErasing } from "./history.js";
import { showKeywords } from "./keywords.js";
import { isRecording, isTimed, wasRead } from "./kinds.js";
import { showNavigation } from "./navigation.js";
import { say, sayError } from "./problems.js";
import { showProgress } from "./progress.js";
import { showReel } from "./reel.js";
import { recall, remember } from "./session.js";
import { SourcePane } from "./source-pane.js";
import { offerRenaming } from "./speakers.js";
import { showSummary, sizeOf } from "./summary.js";
import { Tabs } from "./tabs.js";
import { showLeftOut } from "./warnings.js";

/** A speaker's name is all over a reader, so a new name makes it again, where it was. */
export function showReader(main, job, viewSignal, bookmark) {
  const remaking = new AbortController();
  const signal = AbortSignal.any([viewSignal, remaking.signal]);
  const parts = mount(main, "reader");
  const sources = job.result.sources.filter(wasRead);
  showHeading(parts, job);
  showLeftOut(parts.skipped, job.result);
  parts.remove.onclick = () => confirmErasing(job);

  let progress, shown;
  const navigation = showNavigation(parts, signal);
  const pane = new SourcePane(parts, job, signal, navigation.toQuotation);
  const tabs = new Tabs(parts, signal, () =>
    pane.update({ cited: tabs.view?.cited ?? shown.result.sentences }),
  );
  const cite = citing(job.result, (span, button, isInPlace) => {
    setCurrent(parts.pane, button);
    if (!isInPlace) navigation.toSource();
    pane.reveal(span);
  });
  const extras = showExtras(parts, job, { tabs, pane, cite, signal });
  const reel = showReel(parts.reel, job, () => parts.title.textContent, signal);
  parts.reel.hidden = !sources.every(isRecording);
  showExports(parts, job, tabs, pane);
  const controls = showControls(parts.controls, job.options, {
    isRead: true,
    hasRecording: sources.some(isRecording),
    isTimed: sources.every(isTimed),
    onAsk: (question) => extras.ask(question),
    onChange(options) {
      tabs.open("summary");
      parts.sentences.ariaBusy = true;
      adjuster.adjust(options);
    },
  });

  function focusOn(query) {
    pane.find(query);
    controls.choose({ ...controls.read(), query });
    parts.controls.scrollIntoView({ block: "nearest" });
  }

  parts.unfocus.onclick = () => focusOn("");

  const listener = {
    onResult({ result }, options) {
      say(parts.problem);
      // Leaving a text box repeats its choice, and a redraw would swallow the click that left it.
      if (result === shown?.result) return;
      if (shown) remember(job.id, options);
      if (options.query !== shown?.options.query) parts.summary.scrollTop = 0;
      shown = { result, options };
      tabs.set("summary", showSummary(parts, result, options, cite));
      [parts.focus.hidden, parts.topic.textContent] = [!options.query, options.query];
      showKeywords(parts, result, options.query, focusOn);
      pane.keepFinding(options.query, result.sentences);
      controls.fitTo(result);
      reel.setOptions(options);
      extras.wordLike(options);
    },
    onScores(scores) {
      pane.update({ scores });
      controls.showShare(sizeOf(shown.result, scores));
      if (scores.length) controls.endAt(scores.length);
    },
    onProgress(running) {
      progress ??= showProgress(parts.meter, () => {
        adjuster.cancel();
        controls.write(shown.options);
      });
      progress.showJob(running);
    },
    /** The controls go back to describing the summary that is on screen. */
    onError(error, options) {
      controls.write(shown.options);
      controls.unfoldNamed(error.message);
      const mayPass = !/^(unsupported|too_large|invalid)/.test(error.code);
      sayError(parts.problem, error, mayPass && (() => controls.choose(options)));
    },
    onIdle() {
      progress = null;
      parts.meter.replaceChildren();
      parts.sentences.ariaBusy = false;
    },
  };

  const adjuster = new Adjuster(job, controls.read(), listener, signal);
  const adjusted = recall(job.id);
  if (adjusted) controls.choose(adjusted);
  tabs.open(bookmark?.tab ?? firstTab(job.result));
  if (bookmark) pane.resume(bookmark);
  offerRenaming(parts.source, async (before, after) => {
    await changeJob(job.id, { speaker_names: { [before]: after } });
    const renamed = await getJob(job.id, signal);
    remaking.abort();
    showReader(main, renamed, viewSignal, { ...pane.bookmark(), tab: tabs.current });
  });
}
