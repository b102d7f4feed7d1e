// What a person came for: chosen in the composer, and the tab that its job opens on.

import { choices } from "./choices.js";
import { html } from "./dom.js";

const goals = () => [
  { label: "Summary" },
  { label: "Minutes", title: "A meeting's decisions and actions", extra: "minutes" },
  { label: "Themes", title: "What many reviews or tickets are about", extra: "themes" },
  ...choices.templates.map(({ name, title }) => ({ label: title, template: name })),
];

/** Returns what shows a goal as the chosen one. */
export function showGoals(parent, onChange) {
  const chips = goals().map((goal) => {
    const radio = html("input", { type: "radio", name: "goal", onchange: () => onChange(goal) });
    return html("label", { class: "chip", title: goal.title }, radio, goal.label);
  });
  parent.append(...chips);
  return (goal) => {
    (chips.find((chip) => chip.textContent === goal?.label) ?? chips[0]).control.checked = true;
  };
}

/** The page always wants scores, for the strip above the source. */
export const optionsFor = ({ goal: { extra, template } = {}, question }) => ({
  include: extra ? [extra, "scores"] : ["scores"],
  ...(template && { template }),
  ...(question?.trim() && { questions: [question] }),
});

export const firstTab = (result) =>
  ["minutes", "themes", "answers"].find((name) => result[name]) ?? "summary";
