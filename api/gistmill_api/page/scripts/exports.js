// The Copy and Download menus.

import { getExport, getText, outputOf, summarizeAgain } from "./api.js";
import { html, toast } from "./dom.js";
import { save } from "./saving.js";
import { lineOf, sourceName } from "./wording.js";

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
    toast("This browser does not let the page copy. Download the summary instead.");
  }
}

/** `choices()` is asked as the menu opens, since they depend on the source in view. */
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
    if (newState === "open") menu.replaceChildren(...choices().map(item));
  };
}

const download = (label, title, ending, content) => [
  label,
  `.${ending.split(".")[1]}`,
  async () => save(title, ending, await content()),
];

function sourceDownloads({ id, result }, position, jobTitle) {
  const source = result.sources[position];
  const title = result.sources.length > 1 ? sourceName(source) : jobTitle;
  const text = (label) => download(label, title, "text.txt", () => getText(id, position));
  const subtitles = (format) =>
    download("Subtitles", title, `subtitles.${format}`, () => getExport(id, format, position));
  return source.duration == null
    ? [text("Full text")]
    : [text("Transcript"), subtitles("srt"), subtitles("vtt")];
}

export function showExports(parts, job, shownSource, signal) {
  const title = parts.title.textContent;
  let shown, options;
  const lines = () =>
    (shown.result.generated ?? shown.result.sentences).map((sentence) => `- ${lineOf(sentence)}`);

  function summaryAs(format) {
    const wanted = options;
    const again = () => summarizeAgain(job.id, wanted, signal);
    return outputOf(shown, (id) => getExport(id, format, 0), again);
  }

  fillMenu(parts.copies, () => [
    ["As a paragraph", "", () => copy(shown.result.summary)],
    ["As bullets", "", () => copy(lines().join("\n"))],
  ]);
  fillMenu(parts.downloads, () => [
    download("Summary", title, "summary.txt", () => summaryAs("txt")),
    download("Summary as Markdown", title, "summary.md", () => summaryAs("md")),
    download("Summary as data", title, "summary.json", () => JSON.stringify(shown.result, null, 2)),
    ...sourceDownloads(job, shownSource(), title),
  ]);
  return { setSummary: (...summary) => ([shown, options] = summary) };
}
