// What this browser remembers: the API key, and how each summary was last adjusted.

const PREFIX = "gistmill:";

export const storedKey = () => localStorage.getItem(`${PREFIX}key`);
export const storeKey = (key) => localStorage.setItem(`${PREFIX}key`, key);
export const dropKey = () => localStorage.removeItem(`${PREFIX}key`);

export const storedOptions = (id) => JSON.parse(localStorage.getItem(PREFIX + id));
export const storeOptions = (id, options) =>
  localStorage.setItem(PREFIX + id, JSON.stringify(options));
export const dropOptions = (id) => localStorage.removeItem(PREFIX + id);

export function dropSession() {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith(PREFIX)) localStorage.removeItem(name);
  }
}
