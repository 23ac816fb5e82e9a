// The HTTP API client. The API key is stored in sessionStorage and sent only in the Authorization
// header.

import { parseJson } from "./json.js";

const API_KEY_STORAGE_KEY = "fanfare-key";
const TIMEOUT_MILLIS = 15_000;

/**
 * An integer from the API. It is a decimal string if a double could lose precision.
 * @typedef {number | string} JsonInteger
 */
/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {any} body
   */
  constructor(status, body) {
    super(body?.detail ?? `the server responded with status ${status}`);
    this.status = status;
    this.body = body;
  }
}

export const apiKey = {
  get: () => sessionStorage.getItem(API_KEY_STORAGE_KEY),
  set: (/** @type {string} */ value) => sessionStorage.setItem(API_KEY_STORAGE_KEY, value),
  clear: () => sessionStorage.removeItem(API_KEY_STORAGE_KEY),
};

/**
 * Builds a path under v1/. As a template tag, it percent-encodes each interpolated value.
 * @param {TemplateStringsArray} literals
 * @param {string[]} pathParams
 */
export function buildApiPath(literals, ...pathParams) {
  return `v1/${String.raw({ raw: literals }, ...pathParams.map(encodeURIComponent))}`;
}

/**
 * @param {string} path
 * @param {string} accept
 * @param {AbortSignal} signal
 */
export async function sendRequest(path, accept, signal = AbortSignal.timeout(TIMEOUT_MILLIS)) {
  // Browsers normalize dot segments, even percent-encoded ones, and would request another path.
  if (/\/\.\.?(\/|\?|$)/.test(path)) {
    throw new ApiError(400, {
      detail: 'a browser cannot request a name that is "." or ".."; use curl --path-as-is',
    });
  }
  const headers = new Headers({ Accept: accept });
  if (apiKey.get()) headers.set("Authorization", `Bearer ${apiKey.get()}`);
  const response = await fetch(path, { headers, signal });
  if (!response.ok) {
    const isJson = response.headers.get("Content-Type")?.includes("json");
    throw new ApiError(response.status, isJson ? parseJson(await response.text()) : null);
  }
  return response;
}

/**
 * Fetches and parses `path`. The browser cache sends the ETag, so an unchanged response is a 304.
 * @param {string} path
 */
export async function fetchJson(path) {
  return parseJson(await (await sendRequest(path, "application/json")).text());
}

/**
 * Yields each page of the server-sent event stream at `path`. Uses fetch because EventSource cannot
 * send the Authorization header.
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function* streamPages(path, signal) {
  const { body } = await sendRequest(path, "text/event-stream", signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let partialEvent = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const events = (partialEvent + chunk.value).split("\n\n");
    partialEvent = events.pop() ?? "";
    for (const event of events) {
      if (event.startsWith("event: unavailable"))
        throw new ApiError(503, { detail: "Redis is unavailable" });
      if (event.startsWith("data:")) yield parseJson(event.slice("data:".length));
    }
  }
}
