// Calls to the HTTP API. The key travels only in a header.

import { key as tabKey, restart } from "./session.js";

const UNREACHABLE = "The server cannot be reached. Check that Gistmill is running, then try again.";

class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

function refusal(status, body) {
  let problem = {};
  try {
    problem = JSON.parse(body) ?? {};
  } catch {
    // A proxy in front of the server answers in its own way.
  }
  if (problem.code) return new ApiError(problem.code, problem.detail);
  if (status === 413)
    return new ApiError("too_large", "That is more than the server accepts. Try a smaller file.");
  return new ApiError(
    "unavailable",
    `The server answered with status ${status}. Try again shortly.`,
  );
}

/** Loading again finds the key refused, and asks for another. */
function restartIfRefused(error) {
  if (error.code === "unauthorized") restart();
  throw error;
}

async function request(address, apiKey, { method = "GET", json, key, signal } = {}) {
  const headers = { Authorization: `Bearer ${apiKey}` };
  if (json) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  let response, body;
  try {
    response = await fetch(address, {
      method,
      headers,
      signal,
      body: json && JSON.stringify(json),
    });
    body = await response.arrayBuffer();
  } catch {
    signal?.throwIfAborted();
    throw new ApiError("unavailable", UNREACHABLE);
  }
  if (!response.ok) throw refusal(response.status, decode(body));
  return { body, type: response.headers.get("Content-Type") };
}

const send = (path, settings) =>
  request(`v1/jobs${path}`, tabKey, settings).catch(restartIfRefused);

// `response.text()` would drop a leading byte order mark, and so shift every offset.
const decode = (body) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(body);
const call = async (path, settings) => decode((await send(path, settings)).body);
const callJson = async (path, settings) => JSON.parse(await call(path, settings));

export const hasEnded = (job) => job.finished_at !== null;

export const getChoices = async (apiKey) =>
  JSON.parse(decode((await request("v1/choices", apiKey)).body));
export const listJobs = (limit, q) =>
  callJson(`?${new URLSearchParams(q ? { limit, q } : { limit })}`);
export const changeJob = (id, json) => callJson(`/${id}`, { method: "PATCH", json });
export const getJob = (id, signal) => callJson(`/${id}`, { signal });
export const submitJob = (json, { wait = 0, key }) =>
  callJson(`?wait=${wait}`, { method: "POST", json, key });
export const cancelJob = (id) => callJson(`/${id}/cancel`, { method: "POST" });
export const retryJob = (id, key) => callJson(`/${id}/retry`, { method: "POST", key });
export const deleteJob = (id) => call(`/${id}`, { method: "DELETE" });
export const getText = (id, source, signal) => call(`/${id}/text?source=${source}`, { signal });
export const getLayout = (id, source, signal) =>
  callJson(`/${id}/layout?source=${source}`, { signal });
export const getExport = (id, format, source) =>
  call(`/${id}/export?format=${format}&source=${source}`);
export const getReel = (id) => send(`/${id}/reel`);

/** An address for a player, which cannot send headers. Its token opens this job's media only. */
export async function mediaUrl(id, route, parameters = {}) {
  const { token } = await callJson(`/${id}/media-token`, { method: "POST" });
  return `v1/jobs/${id}/${route}?${new URLSearchParams({ ...parameters, token })}`;
}

/** Submit a form, with XMLHttpRequest because `fetch` does not report how much has been sent. */
export function uploadJob(form, key, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", "v1/jobs");
    request.setRequestHeader("Authorization", `Bearer ${tabKey}`);
    request.setRequestHeader("Idempotency-Key", key);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () =>
      request.status < 300
        ? resolve(JSON.parse(request.response))
        : reject(refusal(request.status, request.response));
    request.onerror = () =>
      reject(
        new ApiError(
          "unavailable",
          "The upload broke off. Check that Gistmill is running, then try again.",
        ),
      );
    request.onabort = () => reject(signal.reason);
    signal.onabort = () => request.abort();
    request.send(form);
  }).catch(restartIfRefused);
}

/**
 * `post(key)` with an Idempotency-Key that lasts until a reply comes, so a lost one makes no second
 * job. If the request has been changed since then, it goes under `newKey()`.
 */
export const sendOnce = (post, key, newKey) =>
  post(key).catch((error) => {
    if (error.code !== "idempotency_conflict") throw error;
    return post(newKey());
  });

/** Report the job about once a second until it ends, and null while the server is away. */
export async function followJob(job, onProgress, signal) {
  let isAway = false;
  while (!hasEnded(job)) {
    signal.throwIfAborted();
    onProgress(isAway ? null : job);
    try {
      job = await callJson(`/${job.id}?wait=1`, { signal });
      isAway = false;
    } catch (error) {
      if (!["unavailable", "rate_limited"].includes(error.code)) throw error;
      isAway = true;
      await new Promise((resolve) => setTimeout(resolve, 1500));
    }
  }
  return job;
}

/**
 * Summarize a job's documents again, unlisted. Aborting cancels the work on the server too.
 * `onProgress` is first called only if the answer is slow to come.
 */
export async function summarizeAgain(origin, options, signal, onProgress = () => {}) {
  const reuse = { job: origin.id, skip_failed: origin.options.skip_failed, transient: true };
  let job = await submitJob({ ...options, ...reuse }, { wait: 1 });
  try {
    job = await followJob(job, onProgress, signal);
  } catch (error) {
    if (signal.aborted) await cancelJob(job.id).catch(() => {});
    throw error;
  }
  signal.throwIfAborted();
  if (job.status !== "succeeded")
    throw new ApiError(job.error?.code ?? "canceled", job.error?.message ?? "It was canceled.");
  return job;
}

/** `get(job.id)`, or `get` of the job `again()` makes: the server keeps a transient one an hour. */
export async function outputOf(job, get, again) {
  try {
    return await get(job.id);
  } catch (error) {
    if (error.code !== "not_found") throw error;
    return get((await again()).id);
  }
}
