// The length of a summary, as a slider in one of several units.

import { clock, count, percent } from "./wording.js";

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

export const LENGTHS = Object.keys(UNITS);

export function showLength(parts, onChange) {
  let unit, amount;
  let automatic = null;
  let available = Infinity;

  function stops() {
    const all = UNITS[unit].stops;
    return unit === "sentences" && available < all.at(-1)
      ? [...all.filter((stop) => stop < available), available]
      : all;
  }

  function draw() {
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

  function set(newUnit, newAmount) {
    [unit, amount] = [newUnit, newAmount];
    draw();
    onChange();
  }

  parts.slider.oninput = () => set(unit, stops()[parts.slider.value]);
  parts.unit.onchange = () => set(parts.unit.value, UNITS[parts.unit.value].usual);
  parts.reset.onclick = () => {
    set("sentences", null);
    parts.slider.focus();
  };

  return {
    read: () => (amount === null ? {} : { [unit]: amount }),
    write(options) {
      unit = LENGTHS.find((name) => options[name] != null) ?? "sentences";
      amount = options[unit] ?? null;
      draw();
    },
    /** Show what "automatic" came to. */
    cameTo(sentenceCount) {
      if (amount === null) automatic = sentenceCount;
      draw();
    },
    endAt(sentenceCount) {
      available = sentenceCount;
      draw();
    },
  };
}
