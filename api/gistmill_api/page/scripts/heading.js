// A summary's title, and the facts under it.

import { html } from "./dom.js";
import { clock, count, languageName } from "./wording.js";

/** The link or the file that a title came from, since two may have one title. */
function originOf({ name, format }, title) {
  if (/^https?:\/\//i.test(name) && URL.canParse(name))
    return html("a", { href: name, target: "_blank" }, new URL(name).host);
  return format !== "text" && name !== title && name;
}

function factsOf({ sources, language }, title) {
  const total = (name) => sources.reduce((sum, source) => sum + (source[name] ?? 0), 0);
  const facts = [
    ...(sources.length > 1
      ? [count(sources.length, "source")]
      : [originOf(sources[0], title), sources[0].author]),
    total("pages") && count(total("pages"), "page"),
    total("duration") && clock(total("duration")),
    count(total("words"), "word"),
    languageName(language),
  ];
  return facts.filter(Boolean).map((fact) => html("bdi", {}, fact));
}

export function showHeading(parts, job) {
  const { sources } = job.result;
  const title = (sources.length === 1 && sources[0].title) || job.name;
  parts.title.textContent = title;
  parts.facts.append(...factsOf(job.result, title));
}
