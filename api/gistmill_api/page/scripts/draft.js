// What is typed and chosen but not yet sent. IndexedDB holds whole books and files, as
// localStorage cannot. A browser that refuses it only loses the draft.

const opened = new Promise((resolve, reject) => {
  const opening = indexedDB.open("gistmill");
  opening.onupgradeneeded = () => opening.result.createObjectStore("draft");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function transact(action) {
  const database = await opened.catch(() => null);
  if (!database) return undefined;
  const transaction = database.transaction("draft", "readwrite");
  const request = action(transaction.objectStore("draft"));
  transaction.commit();
  return new Promise((resolve) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => resolve(undefined);
  });
}

export const readDraft = (part) => transact((store) => store.get(part));
export const writeDraft = (part, value) => transact((store) => store.put(value, part));
export const clearDraft = () => transact((store) => store.clear());
