// The days or hours over which a board is read. A bucket is one day or one hour, identified by its
// index since the epoch.

import {
  formatDateRange,
  formatShortDate,
  formatUtcHour,
  formatUtcHourRange,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
} from "./format.js";

/** @typedef {typeof DAY} BucketUnit */
/** @typedef {{unit: BucketUnit, lastIndex: number, bucketCount: number, chartBucketCount: number}} BoardRange */

const MIN_CHART_DAYS = 3;
const DEFAULT_CHART_DAYS = 14;
const DEFAULT_CHART_HOURS = 24;

export const DAY = {
  name: "Day",
  endParam: "date",
  countParam: "days",
  maxCount: 30,
  millis: MILLIS_PER_DAY,
  inputType: "date",
  /** Completes the value of an input element to the value of `endParam`. */
  inputSuffix: "",
  formatIso: (/** @type {number} */ index) =>
    new Date(index * MILLIS_PER_DAY).toISOString().slice(0, 10),
  formatLabel: (/** @type {number} */ index) => formatShortDate(index * MILLIS_PER_DAY),
  formatRange: (/** @type {number} */ firstIndex, /** @type {number} */ lastIndex) =>
    formatDateRange(firstIndex * MILLIS_PER_DAY, lastIndex * MILLIS_PER_DAY),
};

/** @type {BucketUnit} */
export const HOUR = {
  name: "Hour",
  endParam: "hour",
  countParam: "hours",
  maxCount: 48,
  millis: MILLIS_PER_HOUR,
  inputType: "datetime-local",
  inputSuffix: "Z",
  formatIso: (index) => `${new Date(index * MILLIS_PER_HOUR).toISOString().slice(0, 16)}Z`,
  formatLabel: (index) => formatUtcHour(index * MILLIS_PER_HOUR),
  formatRange: (firstIndex, lastIndex) =>
    formatUtcHourRange(firstIndex * MILLIS_PER_HOUR, (lastIndex + 1) * MILLIS_PER_HOUR),
};

/**
 * Returns the index of the bucket that contains the ISO 8601 `time`, or NaN.
 * @param {BucketUnit} unit
 * @param {string} time
 */
export const parseBucketIndex = (unit, time) => Math.floor(Date.parse(time) / unit.millis);

/**
 * Returns the range that the route's `params` select, or null if they are invalid. It ends by
 * default with the board's last day, or with the current hour.
 * @param {Record<string, string | undefined>} params
 * @param {{first: string, last: string}} boardDates
 * @returns {BoardRange | null}
 */
export function parseBoardRange(params, { first, last }) {
  const unit = params.hours || params.hour ? HOUR : DAY;
  const end = params[unit.endParam] ?? (unit === DAY ? last : new Date().toISOString());
  const lastIndex = parseBucketIndex(unit, end);
  const bucketCount = Number(params[unit.countParam] ?? 1);
  const isEndValid =
    unit === DAY
      ? lastIndex >= 0 && DAY.formatIso(lastIndex) === end
      : lastIndex >= 0 && /^\d{4}-.*(Z|[+-]\d\d:\d\d)$/.test(end);
  if (
    !isEndValid ||
    !Number.isInteger(bucketCount) ||
    bucketCount < 1 ||
    bucketCount > unit.maxCount
  )
    return null;
  const minChartCount =
    unit === HOUR
      ? DEFAULT_CHART_HOURS
      : Math.max(
          MIN_CHART_DAYS,
          Math.min(DEFAULT_CHART_DAYS, lastIndex - parseBucketIndex(DAY, first) + 1),
        );
  return { unit, lastIndex, bucketCount, chartBucketCount: Math.max(bucketCount, minChartCount) };
}

/**
 * Returns the API's query parameters for the last `bucketCount` buckets of `range`.
 * @param {BoardRange} range
 */
export const buildRangeParams = (range, bucketCount = range.bucketCount) => ({
  [range.unit.endParam]: range.unit.formatIso(range.lastIndex),
  [range.unit.countParam]: bucketCount,
});
