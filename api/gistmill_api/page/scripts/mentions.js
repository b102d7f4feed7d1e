// Where the source mentions a keyword, and a button that goes from each mention to the next.

import { count } from "./wording.js";

/** Whole words in any case, with or without a plural's "s". A script with no case may lack spaces. */
function patternOf(words) {
  const letters = words.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(`(?<!\\p{LC})${letters.replace(/(?<=\w{3})s$/, "")}s?(?!\\p{LC})`, "giu");
}

export class Mentions {
  words = "";
  #text = null;
  #found = [];
  #index = 0;

  constructor(button) {
    this.button = button;
    button.title = "Go to the next mention";
    button.onclick = () => this.#goTo((this.#index + 1) % this.#found.length);
  }

  find(words) {
    if (words === this.words) return;
    this.words = words;
    this.markIn(this.#text);
  }

  /** `text` is the SourceText on screen, or null while there is none. */
  markIn(text) {
    this.#text = text;
    this.#found = text && this.words ? text.text.find(patternOf(this.words)) : [];
    text?.mark("mentions", this.#found);
    this.button.hidden = !this.#found.length;
    if (this.#found.length) this.#goTo(0);
  }

  firstElsewhere(sentences) {
    if (this.#found.length) return null;
    return sentences.find(({ text }) => patternOf(this.words).test(text));
  }

  #goTo(index) {
    this.#index = index;
    this.button.textContent = `${index + 1} of ${count(this.#found.length, "mention")}`;
    this.#text.scrollTo(this.#found[index].start);
  }
}
