// Choosing the view from the address's fragment, which never reaches the server.

import { choices } from "./choices.js";
import { addToComposer, showComposer } from "./composer.js";
import { addIcons } from "./dom.js";
import { showFailure } from "./failure.js";
import { refreshHistory } from "./history.js";
import { dropFinishedDrafts, showJob } from "./job.js";
import { toast } from "./problems.js";
import { isCurrent, key } from "./session.js";
import { showSignIn, signIn, signOut } from "./sign-in.js";

const shell = document.getElementById("shell");
const main = document.getElementById("main");
let view = new AbortController();

const fragment = () => new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));

function clear({ isSignedIn }) {
  view.abort();
  view = new AbortController();
  document.title = "Gistmill";
  main.replaceChildren();
  shell.hidden = false;
  shell.classList.toggle("signed-out", !isSignedIn);
}

async function enter(offered) {
  clear({ isSignedIn: false });
  if (!offered) return showSignIn(main, null, enter);
  try {
    await signIn(offered);
  } catch (error) {
    if (error.code === "unauthorized") return showSignIn(main, error, enter);
    return showFailure(main, error, { again: () => enter(offered) });
  }
  if (!isCurrent()) return;
  route();
  dropFinishedDrafts();
}

function route() {
  const named = fragment();
  if (named.has("key")) {
    const offered = named.get("key");
    named.delete("key");
    history.replaceState(null, "", named.size ? `#${named}` : location.pathname);
    return enter(offered);
  }
  if (!choices.account) return enter(key);
  clear({ isSignedIn: true });
  refreshHistory();
  const id = named.get("job");
  return id ? showJob(main, encodeURIComponent(id), view.signal) : showComposer(main, view.signal);
}

addIcons(shell);
document.getElementById("skip").onclick = () => main.focus();
document.getElementById("sign-out").onclick = signOut;
addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    shell.classList.toggle("dropping", type === "dragover");
    if (type === "drop") addToComposer({ files: [...event.dataTransfer.files] });
  });
}
// An open popover spreads a clear sheet over the page, so a tap beside it does nothing but close it.
addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  if (!target.matches(":popover-open")) return;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  if (x < left || x > right || y < top || y > bottom) target.hidePopover();
});
// A call that failed where no view has a place to say so.
addEventListener("unhandledrejection", (event) => {
  if (!event.reason?.code) return;
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(event.reason.message);
});
route();
