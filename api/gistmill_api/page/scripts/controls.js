// The options of a summary, as a slider and fields.

import { choices, labelOf } from "./choices.js";
import { html, mount } from "./dom.js";
import { LENGTHS, showLength } from "./length.js";
import { controlFor, optionsIn } from "./problems.js";

const TYPING_PAUSE_MS = 500;
const MOST_SPEAKERS = 12;

// Fields that only some methods take, and the method that they bring with them otherwise.
const NEEDS = [
  { fields: ["query", "balance"], suits: (method) => method !== "abstractive", needs: "hybrid" },
  {
    fields: ["instructions", "output_language"],
    suits: (method) => method === "written",
    needs: "written",
  },
];

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value.trim());
const isChosen = (field) => (field.options ? field.selectedIndex > 0 : valueOf(field));

function setValue(field, value) {
  if (field.type === "checkbox") field.checked = Boolean(value);
  else field.value = value ?? field.options?.[0].value ?? "";
}

const option = (value, attributes) => html("option", { value, ...attributes }, labelOf(value));

function listChoices(parent, parts) {
  for (const { name, writes, english_only } of choices.methods) {
    const choice = option(name, { "data-english": english_only ? "" : null });
    if (name === "auto") parts.writers.before(choice);
    else (writes ? parts.writers : parts.classics).append(choice);
  }
  for (let number = 1; number <= MOST_SPEAKERS; number++)
    parts.speakers.append(option(String(number)));
  for (const select of parent.querySelectorAll("[data-choices]")) {
    const listed = choices[select.dataset.choices].map((value) => option(value));
    if (select.dataset.choices === "languages")
      listed.sort((one, other) => one.text.localeCompare(other.text));
    select.append(...listed);
  }
}

/** The `options` that have no control. */
export function withoutControlled(options) {
  const { content } = document.getElementById("controls");
  const isOther = ([name]) => !LENGTHS.includes(name) && !controlFor(content, name);
  return Object.fromEntries(Object.entries(options).filter(isOther));
}

/**
 * `onChange` gets the options, without those left at their defaults. Once the sources are read
 * (`isRead`), the options for reading them are left out and the method comes into view if it fits.
 * With `onAsk`, the question is handed over as soon as it is entered.
 * The language of a recording (`hasRecording`) is fixed: another would mean another transcript.
 */
export function showControls(parent, initial, settings) {
  const { isRead, hasRecording, isTimed = true, onChange, onAsk } = settings;
  const parts = mount(parent, "controls");
  if (isRead) for (const field of parent.querySelectorAll("[data-reading]")) field.remove();
  if (!isRead || matchMedia("(width < 40rem)").matches) parts.more.prepend(parts.method);
  if (!isTimed) parts.seconds.remove();
  listChoices(parent, parts);
  if (hasRecording) {
    parts.language.disabled = true;
    parts.language.title = "To transcribe it in another language, start a new summary.";
  }

  const fields = [...parent.querySelectorAll("[name]")];
  const { method, query } = Object.fromEntries(fields.map((field) => [field.name, field]));
  const length = showLength(parts, changed);
  let typingTimer;

  function read() {
    const chosen = fields.filter(isChosen).map((field) => [field.name, valueOf(field)]);
    return { ...length.read(), ...Object.fromEntries(chosen) };
  }

  function write(options) {
    for (const field of fields) setValue(field, options[field.name]);
    length.write(options);
  }

  /** Of two choices that do not go together, the one just made in `field` stands. */
  function reconcile(field) {
    for (const { needs, fields: needing, suits } of NEEDS) {
      const chosen = fields.filter((one) => needing.includes(one.name) && isChosen(one));
      if (!chosen.length || suits(method.value)) continue;
      if (field === method) for (const one of chosen) setValue(one);
      else method.value = needs;
    }
  }

  function changed(event) {
    clearTimeout(typingTimer);
    reconcile(event?.target);
    if (parent.isConnected) onChange(read());
  }

  function unfold(isOpen) {
    parts.more.hidden = !isOpen;
    parts.toggle.ariaExpanded = isOpen;
  }

  function unfoldFor(controls) {
    if (controls.some((control) => parts.more.contains(control))) unfold(true);
    return controls.length > 0;
  }

  // Once the sources are read a change starts a job, so most typing counts only when it is done.
  for (const field of fields) field[isRead ? "onchange" : "oninput"] = changed;
  query.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(changed, isRead ? TYPING_PAUSE_MS : 0);
  };
  parts.toggle.onclick = () => {
    unfold(parts.more.hidden);
    parts.more.scrollIntoView({ block: "nearest" });
  };
  parts.ask.hidden = !onAsk;
  parts.ask.onclick = () => {
    const question = parts.question.value.trim();
    parts.question.value = "";
    if (question) onAsk(question);
    else parts.question.focus();
  };
  parts.question.onkeydown = ({ key, isComposing }) => {
    if (onAsk && key === "Enter" && !isComposing) parts.ask.click();
  };
  write(initial);

  return {
    read,
    write,
    question: parts.question,
    endAt: length.endAt,
    showShare: (words) => (parts.share.textContent = words),
    /** Set the options as if the user had. */
    choose(options) {
      write(options);
      changed();
    },
    /** Offer only what the result's language allows. */
    fitTo(result) {
      length.cameTo((result.generated ?? result.sentences).length);
      for (const choice of parent.querySelectorAll("[data-english]"))
        choice.disabled = result.language !== "en";
    },
    unfoldChosen: () => unfoldFor(fields.filter(isChosen)),
    /** Bring into view and mark the controls that a message names. False if it names none. */
    unfoldNamed(message) {
      const named = optionsIn(message).flatMap((name) => controlFor(parent, name) ?? []);
      for (const label of parent.querySelectorAll("label"))
        label.classList.toggle(
          "named",
          named.some((control) => label.contains(control)),
        );
      return unfoldFor(named);
    },
  };
}
