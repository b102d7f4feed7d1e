// What is typed and chosen, kept until its job has succeeded. Each tab has a draft of its own.
// IndexedDB holds whole books and files, as localStorage cannot. A browser that refuses it only
// loses the draft at a reload.

import { forget, isCurrent, namesRemembered, randomId, recall, remember } from "./session.js";

// The browser copies a drafted file to its own storage, which is too slow for a long video.
const MOST_KEPT_BYTES = 50e6;
// Marks the draft of a tab that has closed, which the next new tab takes up.
const LEFT = "left:";

const opened = new Promise((resolve) => {
  const opening = indexedDB.open("gistmill");
  opening.onupgradeneeded = () => opening.result.createObjectStore("draft");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => resolve(null);
});

async function transact(action) {
  const database = await opened;
  if (!database) return undefined;
  const transaction = database.transaction("draft", "readwrite");
  const request = action(transaction.objectStore("draft"));
  transaction.commit();
  return new Promise((resolve) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => resolve(undefined);
  });
}

function keepable(files) {
  let room = MOST_KEPT_BYTES;
  return files.filter((file) => file.size <= room && (room -= file.size) >= 0);
}

/** Files are a record apart, so that typing does not write them again. */
async function write(id, { files, ...rest }, withFiles = true) {
  if (!isCurrent()) return;
  const names = files.map((file) => file.name);
  await Promise.all([
    transact((store) => store.put({ ...rest, names }, [id, "form"])),
    withFiles && transact((store) => store.put(keepable(files), [id, "files"])),
  ]);
}

/** `lost` names the files that could not be kept. */
async function read(id) {
  const [form, files = []] = await Promise.all(
    ["form", "files"].map((part) => transact((store) => store.get([id, part]))),
  );
  const lost = form?.names.filter((name) => !files.some((file) => file.name === name));
  return form && { ...form, files, lost };
}

/** `key` is its Idempotency-Key, and `replaces` the failed job that it came back from. */
const blank = () => ({ text: "", files: [], lost: [], options: {}, key: randomId() });

export let draft = blank();
let draftId;

/** Take up the draft that this tab had before a reload, or else one that a closed tab left. */
export async function openDraft() {
  const earlier = sessionStorage.getItem("draft") ?? namesRemembered(LEFT)[0]?.slice(LEFT.length);
  // A duplicated tab knows the id of a draft that is still in use, and takes a copy.
  const isFree = earlier && recall(LEFT + earlier);
  draftId = isFree ? earlier : randomId();
  forget(LEFT + draftId);
  sessionStorage.setItem("draft", draftId);
  addEventListener("pagehide", () => {
    if (recall("account") && (draft.text || draft.files.length)) remember(LEFT + draftId, true);
  });
  const found = earlier && (await read(earlier));
  if (found) draft = found;
  if (found && !isFree) write(draftId, draft);
}

export function changeDraft(changes) {
  draft = { ...draft, ...changes };
  return write(draftId, draft, "files" in changes);
}

export const wouldLoseFiles = () => keepable(draft.files).length < draft.files.length;

const sent = new Map();

export function keepSentDraft(jobId, kept) {
  sent.set(jobId, kept);
  return write(jobId, kept);
}

/** The draft becomes that of the job, in case it fails, and the form starts afresh. */
export function handOverDraft(jobId) {
  const kept = draft;
  draft = blank();
  return Promise.all([keepSentDraft(jobId, kept), write(draftId, draft)]);
}

export const sentDraft = async (jobId) => sent.get(jobId) ?? read(jobId);

export async function jobsWithDrafts() {
  const keys = await transact((store) => store.getAllKeys(IDBKeyRange.bound(["job_"], ["job`"])));
  return new Set(keys?.map(([id]) => id));
}

export function dropSentDraft(jobId) {
  sent.delete(jobId);
  return transact((store) => store.delete(IDBKeyRange.bound([jobId], [jobId, []])));
}

export const dropAllDrafts = () => transact((store) => store.clear());
