// Offsets. The API counts code points, and JavaScript strings count UTF-16 units.

/** How many of the sorted `items` pass `isBefore`, which holds for a leading run of them. */
export function countLeading(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A text that is measured and sliced in code points. */
export class CodePoints {
  #text;
  #widePoints = [];
  #wideUnits = [];

  constructor(text) {
    this.#text = text;
    for (const { index } of text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)) {
      this.#widePoints.push(index - this.#wideUnits.length);
      this.#wideUnits.push(index);
    }
    this.length = text.length - this.#wideUnits.length;
  }

  slice(start, end) {
    const unit = (point) => point + countLeading(this.#widePoints, (wide) => wide < point);
    return this.#text.slice(unit(start), unit(end));
  }

  /** Where each match of `pattern` starts and ends. */
  find(pattern) {
    const point = (unit) => unit - countLeading(this.#wideUnits, (wide) => wide < unit);
    return Array.from(this.#text.matchAll(pattern), (match) => ({
      start: point(match.index),
      end: point(match.index + match[0].length),
    }));
  }
}
