// The Copy and Download menus, which give the tab that is on screen.

import { getExport, getText } from "./api.js";
import { html } from "./dom.js";
import { isTimed } from "./kinds.js";
import { toast } from "./problems.js";
import { asMarkdown, asText } from "./report.js";
import { save } from "./saving.js";
import { sourceNames } from "./wording.js";

/** A server reached over plain HTTP on a local network gets no `navigator.clipboard`. */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const box = html("textarea", { class: "unseen", readonly: "" }, text);
  focused.after(box);
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  focused.focus();
  if (!isCopied) throw new Error();
}

async function copy(text) {
  try {
    await (navigator.clipboard?.writeText(text) ?? copyBySelecting(text));
    toast("Copied.");
  } catch {
    toast("This browser does not let the page copy. Download it instead.");
  }
}

/** `choices()` is asked as the menu opens, since they depend on the tab and the source in view. */
function fillMenu(menu, choices) {
  function item([label, note, action]) {
    const onclick = () => {
      menu.hidePopover();
      return action();
    };
    const hint = html("span", { class: "note" }, note);
    return html("button", { class: "button quiet", onclick }, label, " ", hint);
  }

  menu.onbeforetoggle = ({ newState }) => {
    if (newState !== "open") return;
    menu.replaceChildren(...choices().map(item));
    if (!menu.children.length) menu.append(html("p", { class: "note" }, "This tab is empty."));
  };
}

const download = (label, title, ending, content) => [
  label,
  `.${ending.split(".")[1]}`,
  async () => save(title, ending, await content()),
];

function sourceDownloads({ id, result }, position, jobTitle) {
  const source = result.sources[position];
  const title = result.sources.length > 1 ? sourceNames(result.sources)[position] : jobTitle;
  const text = (label) => download(label, title, "text.txt", () => getText(id, position));
  const subtitles = (format) =>
    download("Subtitles", title, `subtitles.${format}`, () => getExport(id, format, position));
  return isTimed(source)
    ? [text("Transcript"), subtitles("srt"), subtitles("vtt")]
    : [text("Full text")];
}

export function showExports(parts, job, tabs, pane) {
  const { sources } = job.result;

  fillMenu(parts.copies, () => {
    const { view } = tabs;
    const copying = (label, text) => text && [label, "", () => copy(text)];
    return [
      copying("With citations", view && asText(view.lines, sources, true)),
      copying("As bullets", view && asText(view.lines, sources, false)),
      copying("As a paragraph", view?.paragraph),
    ].filter(Boolean);
  });
  fillMenu(parts.downloads, () => {
    const { view, label } = tabs;
    const title = parts.title.textContent;
    const file = (kind, ending, text) =>
      download(label + kind, title, `${label.toLowerCase()}.${ending}`, () => `${text()}\n`);
    const ofView = [
      file("", "txt", () => asText(view.lines, sources, true)),
      file(" as Markdown", "md", () => asMarkdown(title, view.lines, sources)),
      file(" as data", "json", () => JSON.stringify(view.data, null, 2)),
    ];
    const tables = (view?.tables ?? []).map(([name, csv]) =>
      download(`${name} as a table`, title, "answers.csv", csv),
    );
    return [
      ...(view?.lines.length ? ofView : []),
      ...tables,
      ...sourceDownloads(job, pane.position, title),
    ];
  });
}
