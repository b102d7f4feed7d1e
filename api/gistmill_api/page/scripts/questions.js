// Questions and templates, as a running list of answers with their evidence, the newest first.

import { linesOf, nodesOf, sentencesOf, table, tableLines } from "./answer.js";
import { getExport } from "./api.js";
import { choices } from "./choices.js";
import { html, icon } from "./dom.js";
import { loadInto } from "./loading.js";
import { recall, remember } from "./session.js";
import { warningsOf } from "./warnings.js";

const MOST_REMEMBERED = 50;

/** What a job was sent with, as entries of the list. Each has a `question` or a `template`. */
function entriesOf({ options: { template }, result }) {
  const answers = result.answers ?? [];
  const own = answers.filter((answer) => !answer.name);
  return [
    ...own.map((answer) => ({ question: answer.question, answers: [answer] })),
    ...(template ? [{ template, answers: answers.filter((answer) => answer.name) }] : []),
  ];
}

const titleOf = ({ question, template }) =>
  question ?? choices.templates.find(({ name }) => name === template)?.title ?? template;
const isSame = (one, other) => one.question === other.question && one.template === other.template;

/**
 * `again(options, signal, onProgress)` runs a job on the same documents.
 * Returns what asks a question.
 */
export function showQuestions(parts, job, { tabs, cite, again, signal }) {
  const name = `${job.id}:asked`;
  const sent = entriesOf(job);
  let entries = recall(name)?.map((one) => sent.find((had) => isSame(had, one)) ?? one) ?? sent;

  async function csvOf({ template }) {
    return getExport((await again({ template }, signal)).id, "csv", 0);
  }

  function view() {
    const done = entries.filter((entry) => entry.answers);
    const answers = done.flatMap((entry) => entry.answers);
    return {
      cited: answers.map(sentencesOf).flatMap(({ quotes, evidence }) => [...quotes, ...evidence]),
      lines: done.flatMap((entry) => [
        { heading: titleOf(entry) },
        ...(entry.template ? tableLines(entry.answers) : linesOf(entry.answers[0])),
      ]),
      data: { answers },
      tables: done
        .filter((entry) => entry.template)
        .map((entry) => [titleOf(entry), () => csvOf(entry)]),
    };
  }

  function keep(kept) {
    entries = kept;
    const asked = entries.map(({ question, template }) => ({ question, template }));
    remember(name, asked.slice(0, MOST_REMEMBERED));
    tabs.set("answers", view());
  }

  function remove(entry) {
    entry.removing.abort();
    entry.element.remove();
    keep(entries.filter((other) => other !== entry));
  }

  async function answer(entry, body) {
    const { question, template } = entry;
    const options = template ? { template } : { questions: [question] };
    const stop = AbortSignal.any([signal, entry.removing.signal]);
    let warnings = [];
    if (!entry.answers) {
      const { result } = (await loadInto(body, (...rest) => again(options, ...rest), stop)) ?? {};
      if (!result) return stop.aborted || remove(entry);
      [entry.answers, warnings] = [result.answers, warningsOf(result, job.result.warnings)];
    }
    const nodes = template ? [table(entry.answers, cite)] : nodesOf(entry.answers[0], cite);
    body.replaceChildren(...warnings, ...nodes);
    tabs.set("answers", view());
  }

  function draw(entry) {
    const label = `Remove “${titleOf(entry)}”`;
    const onclick = () => {
      remove(entry);
      tabs.buttons.get("answers").focus();
    };
    const close = html(
      "button",
      { class: "button quiet", "aria-label": label, onclick },
      icon("close"),
    );
    const body = html("div");
    entry.removing = new AbortController();
    entry.element = html("article", {}, html("h3", { dir: "auto" }, titleOf(entry)), close, body);
    answer(entry, body);
    return entry.element;
  }

  /** What was asked before is answered only when the tab is first opened. */
  function drawEarlier() {
    parts.asked.append(...entries.map(draw));
    tabs.set("answers", view());
  }

  function ask(entry) {
    tabs.open("answers");
    const earlier = entries.find((other) => isSame(other, entry));
    if (earlier) remove(earlier);
    keep([entry, ...entries]);
    parts.asked.prepend(draw(entry));
    entry.element.scrollIntoView({ block: "nearest" });
    parts.answers.scrollTop = 0;
  }

  parts.templates.append(
    ...choices.templates.map(({ name: template, title }) => {
      const onclick = () => ask({ template });
      return html("button", { class: "chip", onclick }, title);
    }),
  );
  tabs.whenOpened("answers", drawEarlier);
  return (question) => ask({ question });
}
