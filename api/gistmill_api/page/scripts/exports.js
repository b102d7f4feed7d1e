// The Copy and Download menus.

import { getExport, getText, outputOf, summarizeAgain } from "./api.js";
import { html, toast } from "./dom.js";
import { save } from "./saving.js";
import { oneLine } from "./wording.js";

async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A server reached over plain HTTP on a local network gets no clipboard interface.
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
    };
    document.addEventListener("copy", fill, { once: true });
    document.execCommand("copy");
  }
  toast("Copied.");
}

function fillMenu(list, choices, signal) {
  const menu = list.parentElement;
  const close = () => {
    menu.open = false;
    menu.firstElementChild.focus();
  };
  for (const [label, note, action] of choices) {
    const onclick = () => {
      close();
      return action();
    };
    list.append(
      html(
        "button",
        { class: "button quiet", onclick },
        label,
        " ",
        html("span", { class: "note" }, note),
      ),
    );
  }
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  for (const type of ["pointerdown", "keyup"]) {
    addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)), { signal });
  }
}

export function showExports(parts, job, { isTimed, shownSource, signal }) {
  let shown, options;
  const lines = () =>
    (shown.result.generated ?? shown.result.sentences).map(({ text }) => `- ${oneLine(text)}`);
  const download = (label, ending, content) => [
    label,
    `.${ending.split(".")[1]}`,
    async () => save(parts.title.textContent, ending, await content()),
  ];

  function summaryAs(format) {
    const wanted = options;
    const again = () => summarizeAgain(job.id, wanted, signal);
    return outputOf(shown, (id) => getExport(id, format, 0), again);
  }

  const copies = [
    ["As a paragraph", "", () => copy(shown.result.summary)],
    ["As bullets", "", () => copy(lines().join("\n"))],
  ];
  const subtitles = ["srt", "vtt"].map((format) =>
    download("Subtitles", `subtitles.${format}`, () => getExport(job.id, format, shownSource())),
  );
  const downloads = [
    download("Summary", "summary.txt", () => summaryAs("txt")),
    download("Summary as Markdown", "summary.md", () => summaryAs("md")),
    download("Summary as data", "summary.json", () => JSON.stringify(shown.result, null, 2)),
    download(isTimed ? "Transcript" : "Full text", "text.txt", () =>
      getText(job.id, shownSource()),
    ),
    ...(isTimed ? subtitles : []),
  ];
  fillMenu(parts.copies, copies, signal);
  fillMenu(parts.downloads, downloads, signal);
  return { setSummary: (...summary) => ([shown, options] = summary) };
}
