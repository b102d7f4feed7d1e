// What kind of thing each of a result's sources is.

// Subtitles and written transcripts have times too.
const WRITTEN = ["srt", "vtt", "sbv", "ass", "txt", "docx"];

/** One that was left out keeps its place among the sources. */
export const wasRead = (source) => source.format !== "unread";

export const isTimed = (source) => source.duration != null;

export const isRecording = (source) => isTimed(source) && !WRITTEN.includes(source.format);

/** The address that it was fetched from, if any. */
export const linkOf = ({ name }) =>
  /^https?:\/\//i.test(name) && URL.canParse(name) ? new URL(name) : null;

/** A video page that was read by its captions, so that the server has nothing to play. */
export const playsElsewhere = (source) =>
  isTimed(source) &&
  !isRecording(source) &&
  linkOf(source)?.pathname.toLowerCase().endsWith(`.${source.format}`) === false;
