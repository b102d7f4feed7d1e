// The options of a summary, as a slider and fields.

import { html, mount } from "./dom.js";
import { clock, count, languageName, percent } from "./wording.js";

const UNITS = {
  sentences: {
    stops: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 20, 25, 30, 40, 50, 75, 100],
    usual: 5,
    describe: (amount) => count(amount, "sentence"),
  },
  words: {
    stops: [25, 50, 75, 100, 125, 150, 200, 250, 300, 400, 500, 750, 1000, 1500, 2000],
    usual: 150,
    describe: (amount) => `up to ${count(amount, "word")}`,
  },
  percent: {
    stops: [1, 2, 3, 5, 10, 15, 20, 25, 30, 40, 50, 60, 75],
    usual: 20,
    describe: (amount) => `${amount}% of the sentences`,
  },
  seconds: {
    stops: [10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 450, 600, 900],
    usual: 60,
    describe: (amount) => `up to ${clock(amount)}`,
  },
  min_score: {
    stops: [0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2],
    usual: 0.8,
    describe: (amount) => `${percent(amount)} of the best or more`,
  },
};
const LANGUAGES =
  "ar bg bn ca cs da de el en es et fa fi fr gu he hi hr hu id it ja ko lt lv mr ms nl no pl pt ro ru sk sl sv sw ta th tr uk ur vi zh";
const TYPING_PAUSE_MS = 500;

function listLanguages(select, chosen) {
  const codes = new Set([...LANGUAGES.split(" "), chosen ?? "en"]);
  const choices = [...codes].map((code) => html("option", { value: code }, languageName(code)));
  select.append(...choices.sort((one, other) => one.text.localeCompare(other.text)));
}

/**
 * `onChange` gets the options, without those left at their defaults. Once the sources are read
 * (`isRead`), the options for reading them are left out and the method comes into view if it fits.
 * The language of a recording (`isHeard`) is fixed: another would mean another transcript.
 */
export function showControls(parent, initial, { isRead, isHeard, isTimed = true, onChange }) {
  const parts = mount(parent, "controls");
  if (isRead) for (const field of parent.querySelectorAll("[data-reading]")) field.remove();
  if (!isRead || matchMedia("(width < 40rem)").matches) parts.more.prepend(parts.method);
  if (!isTimed) parts.seconds.remove();
  listLanguages(parts.language, initial.language);
  if (isHeard) {
    parts.language.disabled = true;
    parts.language.title = "To transcribe it in another language, start a new summary.";
  }

  const fields = [...parent.querySelectorAll("[name]")];
  const question = fields.find((field) => field.name === "query");
  let unit, amount;
  let automatic = null;
  let available = Infinity;
  let typingTimer;

  function stops() {
    const all = UNITS[unit].stops;
    return unit === "sentences" && available < all.at(-1)
      ? [...all.filter((stop) => stop < available), available]
      : all;
  }

  function drawLength() {
    const shown = amount ?? automatic;
    const distances = stops().map((stop) => Math.abs(stop - (shown ?? UNITS[unit].usual)));
    parts.unit.value = unit;
    parts.slider.max = distances.length - 1;
    parts.slider.value = distances.indexOf(Math.min(...distances));
    parts.slider.style.setProperty("--filled", parts.slider.value / parts.slider.max || 0);
    parts.amount.value = shown === null ? "automatic" : UNITS[unit].describe(shown);
    parts.slider.ariaValueText = parts.amount.value;
    parts.reset.hidden = amount === null;
  }

  function read() {
    const values = fields.map((field) => [
      field.name,
      field.type === "checkbox" ? field.checked : field.value.trim(),
    ]);
    const given = values.filter(([name, value]) => value && (value !== "auto" || name === "query"));
    return Object.fromEntries(amount === null ? given : [[unit, amount], ...given]);
  }

  function write(options) {
    for (const field of fields) {
      if (field.type === "checkbox") field.checked = Boolean(options[field.name]);
      else field.value = options[field.name] ?? field.options?.[0].value ?? "";
    }
    unit = Object.keys(UNITS).find((name) => options[name] != null) ?? "sentences";
    amount = options[unit] ?? null;
    drawLength();
  }

  function changed() {
    clearTimeout(typingTimer);
    if (parent.isConnected) onChange(read());
  }

  function setLength(newUnit, newAmount) {
    [unit, amount] = [newUnit, newAmount];
    drawLength();
    changed();
  }

  parts.slider.oninput = () => setLength(unit, stops()[parts.slider.value]);
  parts.unit.onchange = () => setLength(parts.unit.value, UNITS[parts.unit.value].usual);
  parts.reset.onclick = () => {
    setLength("sentences", null);
    parts.slider.focus();
  };
  for (const field of fields) field.onchange = changed;
  question.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(changed, isRead ? TYPING_PAUSE_MS : 0);
  };
  parts.toggle.onclick = () => {
    parts.more.hidden = !parts.more.hidden;
    parts.toggle.ariaExpanded = !parts.more.hidden;
  };
  write(initial);

  return {
    read,
    write,
    /** Set the options as if the user had. */
    choose(options) {
      write(options);
      changed();
    },
    /** Show what "automatic" came to, and offer only what the result's language allows. */
    fitTo(result) {
      if (amount === null) automatic = (result.generated ?? result.sentences).length;
      for (const choice of parent.querySelectorAll("[data-english]"))
        choice.disabled = result.language !== "en";
      drawLength();
    },
    endAt(sentenceCount) {
      available = sentenceCount;
      drawLength();
    },
  };
}
