// What was typed and chosen, as the sources of a job.

import { count } from "./wording.js";

const FORMATS = "PDF, Word, slides, subtitles, audio, video and more";
const LINK = /^(https?:\/\/\S+|www\.\S+|([a-z\d-]+\.)+[a-z]{2,}\/\S*)$/i;
// Mail and chat programs put these around a link, and people put these between links.
const WRAPPING = /^[<"“]|[>"”]?[,;]?$/g;
const MOST_SOURCES = 1000;
const FEW_WORDS = 20;

const wordsOf = (text) =>
  text
    .trim()
    .split(/\s+/, MOST_SOURCES + 1)
    .map((word) => word.replace(WRAPPING, ""));

const isLink = (word) => LINK.test(word);

/** A source for each link if `text` holds nothing else, and otherwise the text itself. */
export function sourcesIn(text) {
  if (!text.trim()) return [];
  const words = wordsOf(text);
  if (!words.every(isLink)) return [{ text }];
  return words.map((word) => ({ url: /^https?:/i.test(word) ? word : `https://${word}` }));
}

export function describe(text, files) {
  const [sources, words] = [sourcesIn(text), wordsOf(text)];
  if (sources[0]?.text && words.length < FEW_WORDS && words.some(isLink))
    return "This will be read as text. To have the link fetched, paste it alone.";
  const total = files.length + sources.length;
  if (total > 1) return `${count(total, "source")} will make one summary`;
  return sources[0]?.url ? "The link will be fetched and read" : FORMATS;
}

/** The options for reading files have no bearing on text alone, and the server would refuse them. */
export function jsonOf(sources, options) {
  const { reader, column, ...forText } = options;
  return { ...(sources[0].text ? forText : options), sources };
}

export function formOf(files, sources, options) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  for (const [name, value] of [...sources, options].flatMap(Object.entries))
    form.append(name, value);
  return form;
}
