// The controls that select a board's days or hours.

import { DAY, HOUR, parseBucketIndex } from "../core/board-range.js";
import { createElement } from "../core/dom.js";
import { buildUpdatedRouteUrl } from "../core/routing.js";
import { renderTabs } from "./controls.js";

/** @typedef {import("../core/board-range.js").BoardRange} BoardRange */

const DAY_LABELS = { 1: "1 day", 3: "3 days", 7: "7 days", 30: "30 days" };
const HOUR_LABELS = { 1: "1 h", 6: "6 h", 24: "24 h", 48: "48 h" };

/**
 * Renders the controls of `range`. A typed date is applied as soon as it is complete, without a
 * navigation: one on blur would replace the element that the user is about to click.
 * @param {BoardRange} range
 * @param {() => void} onRouteEdited must update the view, and retain the input element
 */
export function renderRangePicker({ unit, lastIndex, bucketCount }, onRouteEdited) {
  const input = createElement("input", {
    id: unit.endParam,
    type: unit.inputType,
    // Limits the year to four digits.
    max: unit === DAY ? "9999-12-31" : "9999-12-31T23:59",
    "aria-label": unit === DAY ? "Last day" : "Last hour, in UTC",
  });
  // A changed attribute would make patchChildren update the input, which discards a typed digit.
  input.value = unit.formatIso(lastIndex).replace(unit.inputSuffix, "");
  let hasHistoryEntry = false;
  input.addEventListener("input", () => {
    const index = parseBucketIndex(unit, input.value + unit.inputSuffix);
    // A year that is partly typed is before 1970.
    if (!input.value || !(index >= 0)) return;
    const url = buildUpdatedRouteUrl({ [unit.endParam]: unit.formatIso(index) });
    history[hasHistoryEntry ? "replaceState" : "pushState"](history.state, "", url);
    hasHistoryEntry = true;
    onRouteEdited();
  });
  const renderStepLink = (/** @type {number} */ offset, /** @type {string} */ label) =>
    createElement(
      "a",
      {
        id: `step${offset}`,
        class: "button",
        href: buildUpdatedRouteUrl({ [unit.endParam]: unit.formatIso(lastIndex + offset) }),
        "aria-label": `${unit.name} ${label}`,
      },
      offset < 0 ? "‹" : "›",
    );
  return [
    createElement(
      "div",
      { class: "field" },
      renderStepLink(-1, "before"),
      input,
      renderStepLink(1, "after"),
    ),
    renderTabs("days", DAY_LABELS, unit === DAY ? `${bucketCount}` : null, {
      hours: null,
      hour: null,
    }),
    renderTabs("hours", HOUR_LABELS, unit === HOUR ? `${bucketCount}` : null, {
      days: null,
      date: null,
    }),
  ];
}
