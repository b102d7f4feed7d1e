// The list of past jobs.

import { hasEnded, listJobs } from "./api.js";
import { html, partsOf, say } from "./dom.js";

const STEP = 40;
const MOST = 1000;
const REFRESH_MS = 4000;
const STATUSES = { queued: "Waiting", running: "Working", failed: "Failed", canceled: "Canceled" };

const drawer = document.getElementById("history");
const parts = partsOf(drawer);
let limit = STEP;
let latest = 0;
let timer;

export const jobLink = (id) => `#job=${id}`;

function dayOf(job) {
  const created = new Date(job.created_at);
  if (created.toDateString() === new Date().toDateString()) return "Today";
  return created.toLocaleDateString("en", { dateStyle: "medium" });
}

function entry(job) {
  const href = jobLink(job.id);
  const status = STATUSES[job.status];
  const link = html(
    "a",
    { href, title: job.name, "aria-current": href === location.hash ? "page" : null },
    html("span", { dir: "auto" }, job.name),
    status && html("small", { class: job.status }, status),
  );
  return html("li", {}, link);
}

function draw(jobs) {
  const focused = parts.days.querySelector(":focus")?.hash;
  const days = [...Map.groupBy(jobs, dayOf)].flatMap(([day, group]) => [
    html("h2", {}, day),
    html("ul", {}, ...group.map(entry)),
  ]);
  parts.days.replaceChildren(...days);
  if (!jobs.length)
    parts.days.append(html("p", { class: "note" }, "Your summaries will be listed here."));
  if (focused) parts.days.querySelector(`[href="${focused}"]`)?.focus();
}

export async function refreshHistory() {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    const page = await listJobs(limit);
    if (turn !== latest) return;
    draw(page.jobs);
    parts.older.hidden = !page.next_cursor || limit === MOST;
    if (!page.jobs.every(hasEnded)) timer = setTimeout(refreshHistory, REFRESH_MS);
  } catch (error) {
    if (turn !== latest || error.code === "unauthorized") return;
    if (!parts.days.querySelector("a"))
      parts.days.replaceChildren(say(html("p", { class: "note" }), error.message));
    timer = setTimeout(refreshHistory, REFRESH_MS);
  }
}

parts.older.onclick = () => {
  limit = Math.min(limit * 2, MOST);
  refreshHistory();
};
drawer.onclick = (event) => {
  if (event.target.closest("a") && drawer.matches(":popover-open")) drawer.hidePopover();
};
