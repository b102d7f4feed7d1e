// Whose tab this is, and what the browser remembers for them. A tab serves one key for its whole
// life: when the browser's key changes it loads again, so nothing in memory reaches the next account.

const PREFIX = "gistmill:";
const storedKey = () => localStorage.getItem(`${PREFIX}key`);

export let key = storedKey();

/** False from the moment that any tab signs out, or in with another key. */
export const isCurrent = () => key === storedKey() && !document.body.hidden;

export function restart() {
  document.body.hidden = true;
  location.reload();
}

export function setKey(chosen) {
  key = chosen;
  if (key) localStorage.setItem(`${PREFIX}key`, key);
  else localStorage.removeItem(`${PREFIX}key`);
}

export const recall = (name) => JSON.parse(localStorage.getItem(PREFIX + name));

export function remember(name, value) {
  if (key === storedKey()) localStorage.setItem(PREFIX + name, JSON.stringify(value));
}

export const namesRemembered = (beginning) =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX + beginning))
    .map((name) => name.slice(PREFIX.length));

/** Forget all that is remembered under names with this `beginning`. */
export function forget(beginning) {
  for (const name of namesRemembered(beginning)) localStorage.removeItem(PREFIX + name);
}

// `crypto.randomUUID` is missing over plain HTTP.
export const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

addEventListener("storage", () => isCurrent() || restart());
// A page that Back brings out of the browser's cache has missed those events.
addEventListener("pageshow", (event) => event.persisted && restart());
