// What was typed and chosen, as the sources of a job.

import { count } from "./wording.js";

const FORMATS = "PDF, Word, slides, subtitles, audio, video and more";
const SCHEME = /^[a-z]+:\/\//i;
const LOCAL = /^(localhost|[\d.]{7,}|[a-z][\w.-]*(?=:\d{2}))(:\d+)?([/?#]|$)/;
// Among other words only these are links, since "Node.js" and "report.pdf" look like hosts.
const PLAINLY_LINK = /^(https?:\/\/|www\.|([a-z\d-]+\.)+[a-z]{2,}(:\d+)?\/|[\d.]{7,}:\d+\/)\S/;
const HOST = /^([\p{L}\d-]+\.)+[a-z]{2,}(:\d+)?([/?#]|$)/iu;
// Mail and chat programs put these around a link, and people put these between links.
const WRAPPING = /^[<"“(]|[>"”]?[,;.]?$/g;
const SENTENCE_END = /[.!?。।؟](\s|$)/;
const MOST_SOURCES = 1000;
const FEW_WORDS = 20;

function unwrapped(word) {
  const bare = word.replace(WRAPPING, "");
  return bare.includes("(") ? bare : bare.replace(/\)$/, "");
}

const isLink = (word) => PLAINLY_LINK.test(unwrapped(word));
const isAddress = (word) => [SCHEME, LOCAL, HOST].some((form) => form.test(unwrapped(word)));

function linkSource(word) {
  const address = unwrapped(word);
  if (SCHEME.test(address)) return { url: address };
  return { url: `${LOCAL.test(address) ? "http" : "https"}://${address}` };
}

/**
 * The sources in `text`. Where links stand among other words, `choice` says how many there are and
 * whether they are fetched: as `fetches` says, or else if they open or close the text, or it is short.
 */
export function readBox(text, fetches) {
  const words = text.match(/\S+/g) ?? [];
  const linked = (all) => [...new Set(all)].slice(0, MOST_SOURCES).map(linkSource);
  if (words.every(isAddress)) return { sources: linked(words) };
  const links = linked(words.filter(isLink));
  if (!links.length) return { sources: [{ text }] };
  const isShort = words.length < FEW_WORDS;
  const prose = words.slice(
    words.findIndex((word) => !isLink(word)),
    words.findLastIndex((word) => !isLink(word)),
  );
  const choice = { links: links.length, fetches: fetches ?? (isShort || !prose.some(isLink)) };
  if (!choice.fetches) return { sources: [{ text }], choice };
  const rest = text.replace(/\S+/g, (word) => (isLink(word) ? "" : word)).trim();
  // A few words such as "Summarize this" are about the link, and no text to summarize.
  const isRemark = isShort && !SENTENCE_END.test(rest);
  return { sources: isRemark ? links : [{ text: rest }, ...links], choice };
}

export function describe(sources, files) {
  const total = files.length + sources.length;
  if (total > 1) return `${count(total, "source")} will make one summary`;
  return sources[0]?.url ? "The link will be fetched and read" : FORMATS;
}

/** The options for reading files have no bearing on text alone, and the server would refuse them. */
export function jsonOf(sources, options) {
  const { reader, column, ...forText } = options;
  return { ...(sources.every((source) => source.text) ? forText : options), sources };
}

export function formOf(files, sources, options) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  for (const [name, value] of [...sources, options].flatMap(Object.entries))
    for (const one of [value].flat()) form.append(name, one);
  return form;
}
