// The tabs beside the summary. Each is worked out once, unless the job came with it.

import { summarizeAgain } from "./api.js";
import { chaptersView, sentimentView } from "./insights.js";

export function offerExtras(job, tabs, pane, cite) {
  function offer(name, viewOf) {
    const options = { include: [name], language: job.options.language, sentences: 1 };
    tabs.offer(name, async (signal, onProgress) => {
      const made = job.result[name] ? job : await summarizeAgain(job, options, signal, onProgress);
      return viewOf(made.result);
    });
  }

  offer("chapters", (result) => {
    if (result.chapters.length > 1) pane.update({ chapters: result.chapters });
    else tabs.withdraw("chapters");
    return chaptersView(result, cite);
  });
  // The timeline shows them too.
  tabs.load("chapters");
  if (job.result.language === "en") {
    offer("sentiment", (result) => {
      pane.update({ tones: result.sentiment.sections });
      return sentimentView(result, cite);
    });
  }
}
