// Numbers, times and places as people read them.

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const capitalized = (name) =>
  name.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());

export const percent = (share) => `${Math.round(share * 100)}%`;

export function clock(time) {
  const [hours, minutes, seconds] = [time / 3600, (time / 60) % 60, time % 60].map(Math.floor);
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds)}`;
}

/** A message's `sent_at` by its sender's own clock. One that is not in ISO 8601 stays as written. */
export function sentAt(written, timeStyle) {
  const [, day, time] = written.match(/^(\d{4}-\d\d-\d\d)(T\d\d:\d\d)?/) ?? [];
  if (!day) return written;
  const style = { dateStyle: "medium", timeStyle: time && timeStyle, timeZone: "UTC" };
  return new Date(`${day}${time ?? "T00:00"}Z`).toLocaleString("en", style);
}

export function bytes(size) {
  const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 3);
  return `${Number((size / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);

export const lineOf = ({ text, unquoted }) => unquoted ?? text.replace(/\s+/g, " ").trim();

const names = new WeakMap();

/** Each source's title, or where sources share that, its file's name, or else that and a number. */
export function sourceNames(sources) {
  if (!names.has(sources)) {
    const titles = Map.groupBy(sources, (source) => source.title);
    const named = ({ title, name }) => (title && titles.get(title).length === 1 ? title : name);
    const namesakes = Map.groupBy(sources, named);
    const numbered = (source) => {
      const alike = namesakes.get(named(source));
      return alike.length > 1 ? `${alike.indexOf(source) + 1}. ${named(source)}` : named(source);
    };
    names.set(sources, sources.map(numbered));
  }
  return names.get(sources);
}

/** Where a sentence or a chapter is: in which source, at what page or time, from whom and when. */
export function placeOf(span, sources) {
  return [
    sources.length > 1 && sourceNames(sources)[span.source],
    span.attachment,
    span.section,
    span.page != null && `p. ${span.page}`,
    span.start_time != null && clock(span.start_time),
    span.speaker,
    span.sent_at && !span.attachment && sentAt(span.sent_at),
  ].filter(Boolean);
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;

/** By most of the letters: `dir="auto"` goes by the first, which may be a foreign name. */
export function directionOf(text) {
  const sample = text.slice(0, 300);
  const backward = sample.match(RIGHT_TO_LEFT)?.length;
  return backward && backward * 2 > sample.match(/\p{L}/gu)?.length ? "rtl" : "ltr";
}
