// Importance and sentiment along the whole source, as thin charts that can be clicked.

import { html, svg } from "./dom.js";

const BARS = 120;
const GAP = 0.22;
const NEUTRAL = 0.1;

/** Each span as a bar of its own if there is room, else the spans of each stretch merged. */
function barsOf(spans, length, merge) {
  const scale = BARS / length;
  if (spans.length <= BARS) {
    return spans.map(({ start, end, score }) => ({ from: start * scale, to: end * scale, score }));
  }
  return Array.from(
    Map.groupBy(spans, (span) => Math.floor(span.start * scale)),
    ([from, within]) => ({ from, to: from + 1, score: merge(within.map((span) => span.score)) }),
  );
}

const highest = (scores) => scores.reduce((best, score) => Math.max(best, score));
const mean = (scores) => scores.reduce((sum, score) => sum + score) / scores.length;

const rectangle = ({ from, to }, attributes) =>
  svg("rect", { x: from, width: Math.max(to - from - GAP, GAP), ...attributes });

function importanceBars(scores, sentences, length) {
  const chosen = sentences.map((sentence) => (sentence.start * BARS) / length);
  const bars = barsOf(scores, length, highest);
  // Scores often crowd near the top, so the scale starts at the lowest bar.
  const lowest = Math.min(...bars.map((bar) => bar.score), 0.9);
  return bars.map((bar) => {
    const height = 0.1 + (0.9 * (bar.score - lowest)) / (1 - lowest);
    const isChosen = chosen.some((at) => at > bar.from - 1e-9 && at < bar.to - 1e-9);
    return rectangle(bar, { y: 1 - height, height, class: isChosen ? "chosen" : null });
  });
}

/** Positive rises from the middle and negative hangs from it, so colour is not the only sign. */
const sentimentBars = (sentiments, length) =>
  barsOf(sentiments, length, mean).map((bar) => {
    const height = Math.max(Math.abs(bar.score - 0.5), 0.04);
    const [y, side] = bar.score >= 0.5 ? [0.5 - height, "positive"] : [0.5, "negative"];
    return rectangle(bar, { y, height, class: height > NEUTRAL ? side : null });
  });

export function showStrips(parent, length, onJump) {
  function strip(name, description) {
    const bars = svg("g");
    const frame = svg("rect", { class: "frame", height: 1 });
    const onclick = (event) => {
      const box = chart.getBoundingClientRect();
      onJump(((event.clientX - box.left) / box.width) * length);
    };
    const attributes = {
      viewBox: `0 0 ${BARS} 1`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": description,
    };
    const chart = svg("svg", { ...attributes, onclick }, frame, bars);
    parent.append(
      html(
        "div",
        { class: `strip ${name.toLowerCase()}`, title: description },
        html("span", { class: "note" }, name),
        chart,
      ),
    );
    return { bars, frame };
  }

  const importance = strip(
    "Importance",
    "Importance from start to end. The summary's sentences are in colour.",
  );
  const sentiment = strip(
    "Sentiment",
    "Sentiment from start to end. Positive rises, and negative falls.",
  );
  return {
    draw(scores, sentences, sentiments) {
      importance.bars.replaceChildren(...importanceBars(scores, sentences, length));
      sentiment.bars.replaceChildren(...sentimentBars(sentiments, length));
    },
    /** Shade the stretch that is on screen. */
    frame(start, end) {
      for (const { frame } of [importance, sentiment]) {
        frame.setAttribute("x", (start * BARS) / length);
        frame.setAttribute("width", Math.max(((end - start) * BARS) / length, 0.6));
      }
    },
  };
}
