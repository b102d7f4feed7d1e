// Signing in and out.

import { getChoices } from "./api.js";
import { choices } from "./choices.js";
import { mount } from "./dom.js";
import { dropAllDrafts } from "./draft.js";
import { sayError } from "./problems.js";
import { forget, key, recall, remember, restart, setKey } from "./session.js";

const KEY_REFUSED = {
  code: "unauthorized",
  message: "That key is unknown or revoked. Check that you copied all of it, or make a new one.",
};

async function leaveAccount() {
  setKey(null);
  forget("");
  await dropAllDrafts();
}

/** What was `pasted` may be the whole link. A draft outlasts its key, but only for its account. */
export async function signIn(pasted) {
  const offered = pasted.replace(/^.*#key=/, "").trim();
  if (!/^[ -~]+$/.test(offered)) throw KEY_REFUSED;
  const found = await getChoices(offered).catch((error) => {
    if (error.code !== "unauthorized") throw error;
    if (offered === key) setKey(null);
    throw KEY_REFUSED;
  });
  const isNew = offered !== key;
  if (isNew && found.account !== recall("account")) await leaveAccount();
  if (isNew) setKey(offered);
  remember("account", found.account);
  if (isNew && choices.account) restart();
  Object.assign(choices, found);
}

export async function signOut() {
  document.body.hidden = true;
  await leaveAccount();
  history.replaceState(null, "", location.pathname);
  restart();
}

export function showSignIn(main, error, onSubmit) {
  const parts = mount(main, "sign-in");
  if (error) sayError(parts.problem, error);
  parts.key.focus();
  parts.form.onsubmit = (event) => {
    event.preventDefault();
    onSubmit(parts.key.value);
  };
}
