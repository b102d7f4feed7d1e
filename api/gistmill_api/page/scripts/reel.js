// The highlight reel: cut on request from the summary as it stands, then played and downloaded.

import { getReel, mediaUrl, outputOf, summarizeAgain } from "./api.js";
import { html, icon } from "./dom.js";
import { mediaElement, play } from "./media.js";
import { sayError } from "./problems.js";
import { showProgress } from "./progress.js";
import { save } from "./saving.js";

export function showReel(section, origin, title, signal) {
  const body = html("div");
  const problem = html("div", { class: "problem", role: "alert" });
  section.append(body, problem);
  let options, cutting;

  function offer() {
    cutting?.abort();
    problem.replaceChildren();
    const button = html(
      "button",
      { class: "button", onclick: cut },
      icon("play"),
      "Play the highlights",
    );
    body.replaceChildren(
      button,
      html("span", { class: "note" }, "These moments, cut into one reel"),
    );
    return button;
  }

  function present(job, again) {
    const address = () => outputOf(job, (reel) => mediaUrl(reel, "reel"), again);
    const media = mediaElement(true, address, problem);
    media.controls = true;
    media.onloadedmetadata = () => {
      media.classList.toggle("sound-only", !media.videoWidth);
      media.onloadedmetadata = null;
      play(media);
    };
    const onclick = async () => {
      const file = await outputOf(job, getReel, again);
      save(title(), `highlights.${file.type.startsWith("audio/") ? "m4a" : "mp4"}`, file.body);
    };
    body.replaceChildren(
      media,
      html("button", { class: "button", onclick }, icon("download"), "Download the reel"),
    );
    media.focus();
  }

  async function cut() {
    cutting = new AbortController();
    const progress = showProgress(body, () => offer().focus());
    progress.show("Cutting the reel");
    progress.focus();
    const stop = AbortSignal.any([signal, cutting.signal]);
    const wanted = { ...options, include: ["reel"] };
    const again = () => summarizeAgain(origin, wanted, stop);
    try {
      present(await summarizeAgain(origin, wanted, stop, progress.showJob), again);
    } catch (error) {
      if (stop.aborted) return;
      offer().focus();
      sayError(problem, error);
    }
  }

  return {
    setOptions(chosen) {
      if (JSON.stringify(chosen) === JSON.stringify(options)) return;
      options = chosen;
      offer();
    },
  };
}
