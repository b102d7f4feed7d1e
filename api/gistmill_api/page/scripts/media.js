// An audio or video element that outlives the token in its address.

import { html } from "./dom.js";
import { say, sayError } from "./problems.js";

const UNPLAYABLE =
  "This browser cannot play the file, or the server no longer keeps it. If it is an unusual format, the highlight reel will still play.";

/** `address` makes a fresh URL. It is asked again when a load fails, since tokens expire. */
export function mediaElement(isVideo, address, problem) {
  const media = html(isVideo ? "video" : "audio", { preload: "metadata", playsinline: "" });
  // True at first too: a browser may put off loading until the token has expired.
  let mayRenew = true;

  async function load() {
    const [time, wasPlaying] = [media.currentTime, !media.paused];
    try {
      media.src = await address();
    } catch (error) {
      return sayError(problem, error);
    }
    if (time) media.currentTime = time;
    if (wasPlaying) play(media);
  }

  media.addEventListener("canplay", () => (mayRenew = true));
  media.addEventListener("error", () => {
    if (!mayRenew || media.error.code === MediaError.MEDIA_ERR_DECODE)
      return say(problem, UNPLAYABLE);
    mayRenew = false;
    load();
  });
  media.addEventListener("play", () => {
    for (const other of document.querySelectorAll("audio, video"))
      if (other !== media) other.pause();
  });
  load();
  return media;
}

// `play()` is rejected by a pause or a new address, and a real failure has its own event.
export const play = (media) => media.play().catch(() => {});
