// Summarizing a job's documents again as its options change. The newest choice wins.

import { summarizeAgain } from "./api.js";

const MOST_REMEMBERED = 50;

/** Only these change the sentences' scores. The rest change how many are chosen. */
const scoringKey = ({ method, query, language }) => JSON.stringify([method, query, language]);

export class Adjuster {
  #answers = new Map();
  #scores = new Map();
  #shownKey;
  #wanted = null;
  #running = null;

  /** `listener` has `onResult(job, options)`, `onScores`, `onProgress`, `onError(error, options)` and `onIdle`. */
  constructor(job, options, listener, signal) {
    Object.assign(this, { job, listener, signal });
    this.#remember(job, options);
    this.#show(job, options);
  }

  /** While one request is out, only the last of the choices made meanwhile is sent after it. */
  async adjust(options) {
    const isRunning = this.#running !== null;
    if (isRunning && JSON.stringify(options) === JSON.stringify(this.#wanted)) return;
    this.#wanted = options;
    if (isRunning) return this.#running.supersede();
    for (let asked; this.#wanted && asked !== this.#wanted && !this.signal.aborted;) {
      asked = this.#wanted;
      await this.#answer(asked);
    }
    this.#running = null;
    this.listener.onIdle();
  }

  cancel() {
    this.#wanted = null;
    this.#running?.stop();
  }

  async #answer(options) {
    const stopping = new AbortController();
    let isSlow = false;
    // A quick answer is still shown when superseded, so the summary follows a dragged slider.
    this.#running = { stop: () => stopping.abort(), supersede: () => isSlow && stopping.abort() };
    const onProgress = (job) => {
      isSlow = true;
      if (options === this.#wanted) this.listener.onProgress(job);
      else stopping.abort();
    };
    try {
      let job = this.#answers.get(JSON.stringify(options));
      if (!job) {
        const include = this.#scores.has(scoringKey(options)) ? [] : ["scores"];
        const signal = AbortSignal.any([this.signal, stopping.signal]);
        job = await summarizeAgain(this.job, { ...options, include }, signal, onProgress);
        this.#remember(job, options);
      }
      this.#show(job, options);
    } catch (error) {
      if (!error.code) throw error;
      if (options === this.#wanted) this.listener.onError(error, options);
    }
  }

  #remember(job, options) {
    if (this.#answers.size >= MOST_REMEMBERED)
      for (const kept of [this.#answers, this.#scores]) kept.clear();
    this.#answers.set(JSON.stringify(options), job);
    if (job.result.scores) this.#scores.set(scoringKey(options), job.result.scores);
  }

  async #show(job, options) {
    const key = (this.#shownKey = scoringKey(options));
    this.listener.onResult(job, options);
    this.listener.onScores(this.#scores.get(key) ?? []);
    if (this.#scores.has(key)) return;
    const scores = await this.#fetchScores(job, options);
    this.#scores.set(key, scores);
    if (key === this.#shownKey) this.listener.onScores(scores);
  }

  /** A job sent through the API may have no scores. A rewrite's are those of `auto`, which is quick. */
  async #fetchScores({ result }, { method, query, language }) {
    const scoring = { method: result.generated ? "auto" : method, query, language };
    const options = { ...scoring, sentences: 1, include: ["scores"] };
    return (await summarizeAgain(this.job, options, this.signal)).result.scores;
  }
}
