// The recording, with a timeline that marks the summary's moments and the chapters.

import { mediaUrl } from "./api.js";
import { html, icon, mount } from "./dom.js";
import { mediaElement, play } from "./media.js";
import { clock } from "./wording.js";

export function showPlayer(parent, { id, source, type, duration, turns }, { onTime, onSeek }) {
  const parts = mount(parent, "player");
  const isVideo = type.startsWith("video/");
  const media = mediaElement(isVideo, () => mediaUrl(id, "media", { source }), parts.problem);
  media.controls = isVideo;
  parts.player.prepend(media);
  parts.position.max = Math.ceil(duration);

  function drawButton() {
    parts.play.replaceChildren(icon(media.paused ? "play" : "pause"));
    parts.play.ariaLabel = media.paused ? "Play" : "Pause";
  }

  function drawTime() {
    parts.position.value = media.currentTime;
    parts.clock.textContent = `${clock(media.currentTime)} / ${clock(duration)}`;
    parts.position.ariaValueText = parts.clock.textContent;
  }

  function stretch(start, end, title) {
    const element = html("span", { title });
    element.style.left = `${(100 * start) / duration}%`;
    element.style.width = `${(100 * (end - start)) / duration}%`;
    return element;
  }

  function playFrom(time) {
    media.currentTime = time;
    drawTime();
    play(media);
  }

  function chapterMark({ title, start_time }, index, chapters) {
    const mark = stretch(start_time, chapters[index + 1]?.start_time ?? duration, title);
    mark.append(html("bdi", {}, title));
    mark.onclick = () => {
      playFrom(start_time);
      onSeek(start_time);
    };
    return mark;
  }

  media.onplay = media.onpause = media.onemptied = drawButton;
  media.ontimeupdate = () => {
    drawTime();
    onTime(media.currentTime);
  };
  // A container such as WebM or MP4 may hold sound alone.
  media.onloadedmetadata = () => (media.hidden = !media.videoWidth);
  parts.play.onclick = () => (media.paused ? play(media) : media.pause());
  parts.position.oninput = () => {
    media.currentTime = parts.position.valueAsNumber;
    drawTime();
    onSeek(media.currentTime);
  };
  for (const { start_time, end_time, speaker, colour } of turns.filter((turn) => turn.speaker))
    parts.turns.appendChild(stretch(start_time, end_time, speaker)).className = colour;
  drawButton();
  drawTime();

  return {
    moment: () => ({ time: media.currentTime, isPlaying: !media.paused }),
    resume: ({ time, isPlaying }) => (isPlaying ? playFrom(time) : (media.currentTime = time)),
    playFrom,
    mark(sentences, chapters) {
      parts.moments.replaceChildren(
        ...sentences.map((sentence) => stretch(sentence.start_time, sentence.end_time)),
      );
      parts.chapters.replaceChildren(...chapters.map(chapterMark));
    },
  };
}
