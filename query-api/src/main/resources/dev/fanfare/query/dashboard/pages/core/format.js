// Formatting of numbers, dates and times. A date is an ISO 8601 string such as 2019-10-22.

/** Shown for a value that the API reports as null. */
export const UNKNOWN = "Unknown";

export const MILLIS_PER_HOUR = 3_600_000;
export const MILLIS_PER_DAY = 24 * MILLIS_PER_HOUR;
const INTEGER_FORMAT = new Intl.NumberFormat();
const COMPACT_FORMAT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const DATE_FORMAT = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
const SHORT_DATE_FORMAT = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const HOUR_FORMAT = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
});
const DATE_TIME_FORMAT = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/**
 * Formats `value` without rounding, even above 2^53.
 * @param {import("./api.js").JsonInteger} value
 */
export const formatInteger = (value) => INTEGER_FORMAT.format(BigInt(value));

/** @param {import("./api.js").JsonInteger | null} value */
export const formatNullableInteger = (value) => (value === null ? UNKNOWN : formatInteger(value));

/** @param {number} value */
export const formatCompact = (value) => COMPACT_FORMAT.format(value);

/**
 * @param {import("./api.js").JsonInteger} count
 * @param {string} noun
 * @param {string} plural
 */
export const formatCount = (count, noun, plural = `${noun}s`) =>
  `${formatInteger(count)} ${count === 1 ? noun : plural}`;

/** @param {string} message */
export const formatSentence = (message) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** @param {string | number} date a date, or its epoch milliseconds */
export const formatDate = (date) => DATE_FORMAT.format(new Date(date));

/** @param {number} epochMillis */
export const formatShortDate = (epochMillis) => SHORT_DATE_FORMAT.format(epochMillis);

/**
 * @param {number} firstMillis
 * @param {number} lastMillis
 */
export const formatDateRange = (firstMillis, lastMillis) =>
  DATE_FORMAT.formatRange(firstMillis, lastMillis);

/** @param {number} epochMillis */
export const formatUtcHour = (epochMillis) => HOUR_FORMAT.format(epochMillis);

/**
 * @param {number} startMillis
 * @param {number} endMillis
 */
export const formatUtcHourRange = (startMillis, endMillis) =>
  `${HOUR_FORMAT.formatRange(startMillis, endMillis)} UTC`;

/** @param {number} epochSeconds */
export const formatTimeOfDay = (epochSeconds) =>
  new Date(epochSeconds * 1000).toLocaleTimeString("en-GB");

/**
 * Formats `time` as elapsed time if it is within the last 24 hours, otherwise as a date and time in
 * the browser's time zone.
 * @param {string} time
 */
export function formatRelativeTime(time) {
  const minutes = Math.trunc((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 0 || minutes >= 24 * 60) return DATE_TIME_FORMAT.format(new Date(time));
  if (minutes === 0) return "just now";
  return minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}
