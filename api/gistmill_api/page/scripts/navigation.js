// Going from a quotation to the source and back. On a narrow screen the source is below the
// summary, and going there is a step that the browser's Back undoes, focus and all.

import { spanKey } from "./citing.js";
import { setCurrent } from "./dom.js";

export function showNavigation(parts, signal) {
  const isStacked = () => parts.back.checkVisibility();
  const openTab = () => parts.pane.querySelector(".tab:not([hidden])");

  function toSummary() {
    const target = openTab().querySelector("[aria-current]") ?? parts.pane.querySelector("button");
    target.focus({ preventScroll: true });
    // After Back, the browser first restores the scroll position that it remembers.
    requestAnimationFrame(() => target.scrollIntoView({ block: "nearest" }));
  }

  parts.back.onclick = () => (history.state?.isInSource ? history.back() : toSummary());
  addEventListener("popstate", ({ state }) => state?.isInSource || toSummary(), { signal });
  return {
    toSource() {
      if (isStacked()) {
        if (!history.state?.isInSource) history.pushState({ isInSource: true }, "");
        parts.text.focus({ preventScroll: true });
      }
      parts.source.scrollIntoView({ block: "nearest" });
    },
    /** Point out the quotation of a highlight that was clicked. */
    toQuotation(span) {
      const button = openTab().querySelector(`[data-span="${spanKey(span)}"]`);
      setCurrent(parts.pane, button);
      button?.closest("details")?.setAttribute("open", "");
      if (!isStacked()) button?.scrollIntoView({ block: "nearest" });
    },
  };
}
