// Choosing the view from the address's fragment, which never reaches the server.

import { addToComposer, showComposer } from "./composer.js";
import { addIcons, toast } from "./dom.js";
import { clearDraft } from "./draft.js";
import { refreshHistory } from "./history.js";
import { showJob } from "./job.js";
import { dropKey, dropSession, storedKey } from "./session.js";
import { KEY_REFUSED, showSignIn, useKey } from "./sign-in.js";

const shell = document.getElementById("shell");
const main = document.getElementById("main");
let view = new AbortController();

function route(problem) {
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  if (fragment.has("key")) {
    if (!useKey(fragment.get("key"))) problem = KEY_REFUSED;
    fragment.delete("key");
    history.replaceState(null, "", fragment.size ? `#${fragment}` : location.pathname);
  }
  view.abort();
  view = new AbortController();
  document.title = "Gistmill";
  main.replaceChildren();
  shell.hidden = false;
  shell.classList.toggle("signed-out", !storedKey());
  if (!storedKey()) return showSignIn(main, problem, route);
  refreshHistory();
  const id = fragment.get("job");
  return id ? showJob(main, encodeURIComponent(id), view.signal) : showComposer(main, view.signal);
}

addIcons(shell);
document.getElementById("skip").onclick = () => main.focus();
document.getElementById("sign-out").onclick = async () => {
  dropSession();
  await clearDraft();
  location.replace(location.pathname);
};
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
addEventListener("keyrefused", () => {
  if (!storedKey()) return;
  dropKey();
  route(KEY_REFUSED);
});
// A call that failed where no view has a place to say so.
addEventListener("unhandledrejection", (event) => {
  if (!event.reason?.code) return;
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(event.reason.message);
});
route();
