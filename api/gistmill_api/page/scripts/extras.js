// The tabs beside the summary. Each is worked out when first opened, unless the job came with it.

import { summarizeAgain } from "./api.js";
import { chaptersView } from "./chapters.js";
import { minutesView } from "./minutes.js";
import { showQuestions } from "./questions.js";
import { sentimentView } from "./sentiment.js";
import { themesView } from "./themes.js";
import { warningsOf } from "./warnings.js";

/** One document or recording is no pile of rows or messages. */
const mayHaveThemes = ({ sources, themes }) =>
  themes || sources.length > 1 || !(sources[0].pages || sources[0].duration);

/** The options by which the model that writes a summary words answers, minutes and themes too. */
const wordingOf = ({ method, output_language }) =>
  method === "written" ? { method, output_language } : {};

const isAlike = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function showExtras(parts, job, { tabs, pane, cite, signal }) {
  const isEnglish = job.result.language === "en";
  let wording;

  const again = (options, ...following) =>
    summarizeAgain(job, { language: job.options.language, sentences: 1, ...options }, ...following);

  function offer(name, viewOf, worded) {
    const isAtHand = job.result[name] && (!worded || isAlike(worded, wordingOf(job.options)));
    tabs.offer(name, async (...following) => {
      const options = { ...worded, include: [name] };
      const { result } = isAtHand ? job : await again(options, ...following);
      const view = viewOf(result, cite, (source) => pane.textOf(source));
      view.nodes.unshift(...warningsOf(result, job.result.warnings));
      return view;
    });
  }

  offer("chapters", (result) => {
    if (result.chapters.length > 1) pane.update({ chapters: result.chapters });
    else tabs.withdraw("chapters");
    return chaptersView(result, cite);
  });
  // The timeline shows them too.
  tabs.load("chapters");
  if (isEnglish) {
    offer("sentiment", (result) => {
      pane.update({ sentiments: result.sentiment.sections });
      return sentimentView(result, cite);
    });
  }
  const answer = (options, ...following) => again({ ...wording, ...options }, ...following);

  return {
    ask: showQuestions(parts, job, { tabs, cite, again: answer, signal }),
    /** Follow the `options` of the summary that is on screen. */
    wordLike(options) {
      if (isAlike(wording, wordingOf(options))) return;
      wording = wordingOf(options);
      if (isEnglish) offer("minutes", minutesView, wording);
      if (mayHaveThemes(job.result)) offer("themes", themesView, wording);
    },
  };
}
