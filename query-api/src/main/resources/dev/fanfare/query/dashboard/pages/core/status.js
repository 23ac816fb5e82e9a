// Polls /v1/status once per second for all views, and retains recent samples.

import { ApiError, apiKey, fetchJson } from "./api.js";
import { waitForNextPoll } from "./live-updates.js";

// A null is a value that the server does not know, such as the lag while no processor runs.
/** @typedef {{applied: number, duplicates: number, waiting: number, rejected: number, refused: Record<string, number>}} KnownTotals */
/** @typedef {KnownTotals | Record<keyof KnownTotals, null>} Totals */
/** @typedef {{events: number, seconds: number} | {events: null, seconds: null}} Lag */
/** @typedef {{ready: boolean, failing?: string | null, reason?: string | null, lag: Lag, totals: Totals}} Progress */
/** @typedef {Progress & {shard: number, processor: string | null}} ShardStatus */
/** @typedef {{refused: Record<string, number>, failed_writes: Record<string, number>}} HttpCounts */
/** @typedef {Progress & {http?: HttpCounts, erasures?: {pending: number | null}, zone?: string, today?: string, generation?: string, settings?: Record<string, string>, shards: ShardStatus[] | null}} StatusDetails */
/** @typedef {{seconds: number, processedCount: number, rate: number | null, lag: number | null}} StatusSample */

const POLL_INTERVAL_MILLIS = 1000;
const HISTORY_RETENTION_SECONDS = 120;
const RATE_WINDOW_SECONDS = 3.5;

/** @type {StatusDetails} */
const UNKNOWN_DETAILS = {
  ready: false,
  lag: { events: null, seconds: null },
  totals: { applied: null, duplicates: null, waiting: null, rejected: null, refused: null },
  shards: null,
};

/** Dispatches `change` after each poll, and `keyrejected` when it discards an invalid API key. */
class StatusMonitor extends EventTarget {
  reachable = true;
  /** True if the server omits status details because the client sent no API key. */
  publicOnly = false;
  /** The latest response. A value that it lacks is null, never the value of an earlier one. */
  details = UNKNOWN_DETAILS;
  /** @type {StatusSample[]} */
  history = [];

  /** @returns {Promise<void>} */
  async refresh() {
    const sentKey = apiKey.get();
    const response = await fetchJson("v1/status").catch((error) => error);
    if (apiKey.get() !== sentKey) return this.refresh();
    if (response instanceof ApiError && response.status === 401 && sentKey) {
      apiKey.clear();
      this.dispatchEvent(new Event("keyrejected"));
      return this.refresh();
    }
    // A 503 response body also contains the status.
    const status = response instanceof ApiError ? response.body : response;
    this.reachable = typeof status?.ready === "boolean";
    if (this.reachable) this.publicOnly = !("reason" in status);
    const details = this.reachable ? { ...UNKNOWN_DETAILS, ...status } : UNKNOWN_DETAILS;
    if (details.generation !== this.details.generation) this.history = [];
    this.details = details;
    this.#recordSample(details);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {StatusDetails} details */
  #recordSample({ totals, lag }) {
    if (totals.applied === null) {
      this.history = [];
      return;
    }
    const seconds = Date.now() / 1000;
    const processedCount = totals.applied + totals.duplicates + totals.waiting + totals.rejected;
    const baseline = this.history.find((sample) => seconds - sample.seconds <= RATE_WINDOW_SECONDS);
    // Totals decrease if Redis restarts with older data. The rate is then undefined.
    const hasRate =
      baseline && processedCount >= baseline.processedCount && seconds > baseline.seconds;
    const rate = hasRate
      ? (processedCount - baseline.processedCount) / (seconds - baseline.seconds)
      : null;
    this.history = this.history.filter(
      (sample) => seconds - sample.seconds < HISTORY_RETENTION_SECONDS,
    );
    this.history.push({ seconds, processedCount, rate, lag: lag.events });
  }
}

export const statusMonitor = new StatusMonitor();

/** @param {Record<string, number>} counts */
export const sumCounts = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

export async function pollStatus() {
  for (;;) {
    await waitForNextPoll(POLL_INTERVAL_MILLIS);
    await statusMonitor.refresh();
  }
}
