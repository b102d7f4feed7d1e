// The server's messages in the page's words. The server speaks of options and settings, where a
// person sees controls, and may not be the one who runs it.

import { labelOf } from "./choices.js";
import { html } from "./dom.js";

const CODE = /`([^`]+)`/g;
const FOR_OPERATORS = /GISTMILL_|`gistmill |`(text|file|job|password)`|\b[a-z]+_[a-z]+=/;
const SETTING_ASIDE = /,? or (raise|set|unset) GISTMILL_\w+| \(GISTMILL_\w+\)/g;
// Where a password would open the file, the server names the field to send. Here that is a box.
export const PASSWORD_FIELD = /: [^:]*`password`.*/;
const EXTRAS = { reel: "Highlights", sentiment: "Sentiment", minutes: "Minutes", themes: "Themes" };

/** The control for an option, as found under `root`. */
export const controlFor = (root, option) =>
  root.querySelector(`[name="${CSS.escape(option)}"], option[value="${CSS.escape(option)}"]`);

export const optionsIn = (message) =>
  Array.from(message.matchAll(CODE), ([, code]) => code.split("=")[0]);

function nameOf(code) {
  const value = code.split("=").at(-1);
  const control = controlFor(document.getElementById("controls").content, value);
  const label = control?.text ?? control?.closest("label").querySelector("span").textContent;
  return `“${label ?? EXTRAS[value] ?? labelOf(value)}”`;
}

const reworded = (sentence) =>
  sentence
    .replace(/Leave (`[^`]+`) out/, "Reset $1")
    .replace(/send (?=`)/, "set ")
    .replace(CODE, (_, code) => nameOf(code));

/** Show `message` in `element`. What only the server's operator can act on is folded away. */
export function say(element, message = "") {
  const plain = message.replace(SETTING_ASIDE, "").replace(PASSWORD_FIELD, ".");
  const sentences = plain.split(/(?<=\.) /).filter((sentence) => !FOR_OPERATORS.test(sentence));
  element.replaceChildren();
  if (message)
    element.append(sentences.map(reworded).join(" ") || "The server is not set up for this.");
  if (/GISTMILL_|`gistmill /.test(message)) {
    const heading = html("summary", {}, "For whoever runs this server");
    element.append(html("details", {}, heading, message.replaceAll("`", "")));
  }
  return element;
}

/** Show why something failed, unless it was only called off, and offer to `retry` it. */
export function sayError(element, error, retry) {
  if (error.name === "AbortError") return element;
  say(element, error.message);
  if (retry) element.append(" ", html("button", { class: "link", onclick: retry }, "Try again"));
  return element;
}

let toastTimer;

export function toast(message) {
  const element = say(document.getElementById("toast"), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), 2000 + 50 * message.length);
}
