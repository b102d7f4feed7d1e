// A summary's title, which can be changed, and the facts under it.

import { changeJob } from "./api.js";
import { html } from "./dom.js";
import { refreshHistory } from "./history.js";
import { linkOf, wasRead } from "./kinds.js";
import { askName } from "./renaming.js";
import { clock, count, languageName } from "./wording.js";

/** The link or the file that a title came from, since two may have one title. */
function originOf(source, title) {
  const link = linkOf(source);
  if (link) return html("a", { href: link, target: "_blank" }, link.host);
  return source.format !== "text" && source.name !== title && source.name;
}

function factsOf({ sources, language }, title) {
  const total = (name) => sources.reduce((sum, source) => sum + (source[name] ?? 0), 0);
  const read = sources.filter(wasRead).length;
  const facts = [
    ...(sources.length > 1
      ? [(read < sources.length ? `${read} of ` : "") + count(sources.length, "source")]
      : [originOf(sources[0], title), sources[0].author]),
    total("pages") && count(total("pages"), "page"),
    total("duration") && clock(total("duration")),
    count(total("words"), "word"),
    languageName(language),
  ];
  return facts.filter(Boolean).map((fact) => html("bdi", {}, fact));
}

/** A job's name may be its source's title cut short, for lists. */
function titleOf({ name, result: { sources } }) {
  const isCut = name.endsWith("…") && sources[0].title?.startsWith(name.slice(0, -1));
  return isCut ? sources[0].title : name;
}

export function showHeading(parts, job) {
  function draw() {
    parts.title.textContent = titleOf(job);
    parts.facts.replaceChildren(...factsOf(job.result, titleOf(job)));
    document.title = `${job.name} · Gistmill`;
  }

  parts.rename.onclick = async () => {
    const name = await askName(parts.naming, job.name, "Name");
    if (!name) return;
    job.name = (await changeJob(job.id, { name })).name;
    if (parts.title.isConnected) draw();
    refreshHistory();
  };
  draw();
}
