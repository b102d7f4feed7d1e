// Asking for the API key.

import { mount, say } from "./dom.js";
import { storeKey } from "./session.js";

export const KEY_REFUSED =
  "That key is unknown or revoked. Check that you copied all of it, or make a new one.";

/** Keep the key from what was pasted, which may be the whole link. False if no header could hold it. */
export function useKey(pasted) {
  const key = pasted.replace(/^.*#key=/, "").trim();
  const isSendable = /^[ -~]+$/.test(key);
  if (isSendable) storeKey(key);
  return isSendable;
}

export function showSignIn(main, problem, onDone) {
  const parts = mount(main, "sign-in");
  say(parts.problem, problem);
  parts.key.focus();
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    onDone(useKey(parts.key.value) ? undefined : KEY_REFUSED);
  };
}
