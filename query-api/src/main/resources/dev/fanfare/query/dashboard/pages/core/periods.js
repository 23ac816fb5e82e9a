// Periods that end now, for filters such as "the past week".

import { MILLIS_PER_DAY, MILLIS_PER_HOUR } from "./format.js";

const MILLIS_BY_PERIOD = new Map([
  ["hour", MILLIS_PER_HOUR],
  ["day", MILLIS_PER_DAY],
  ["week", 7 * MILLIS_PER_DAY],
  ["month", 30 * MILLIS_PER_DAY],
]);

/**
 * Returns the time one `period` ago in ISO 8601, or undefined if `period` names none.
 * @param {string | undefined} period
 */
export function computePeriodStart(period = "") {
  const millis = MILLIS_BY_PERIOD.get(period);
  return millis ? new Date(Date.now() - millis).toISOString() : undefined;
}
