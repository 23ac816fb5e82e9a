// Layout components that all views share.

import { createElement } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Child} Child */

/**
 * @param {Child} title
 * @param {Child[]} controls
 */
export const renderHeading = (title, ...controls) =>
  createElement(
    "div",
    { class: "heading" },
    createElement("h1", {}, title),
    createElement("div", { class: "controls" }, controls),
  );

/**
 * @param {Child} title
 * @param {Child} content
 * @param {Child} aside
 */
export const renderCard = (title, content, aside = null) =>
  createElement(
    "section",
    { class: "card" },
    createElement("div", { class: "card-head" }, createElement("h2", {}, title), aside),
    content,
  );

/**
 * @param {Child} leftContent
 * @param {Child} rightContent
 */
export const renderColumns = (leftContent, rightContent) =>
  createElement(
    "div",
    { class: "columns" },
    createElement("div", { class: "stack" }, leftContent),
    createElement("div", { class: "stack" }, rightContent),
  );

/**
 * Renders `list` beside the details of its selected item. In one column, the details come first.
 * @param {Child} list
 * @param {Child} details
 */
export function renderListWithDetails(list, details) {
  const columns = renderColumns(list, details);
  columns.classList.add("details-first");
  return columns;
}

/** @param {Child[]} content */
export const renderEmptyState = (...content) => createElement("p", { class: "empty" }, content);

/** @param {Child[]} content */
export const renderNote = (...content) => createElement("p", { class: "note" }, content);

/**
 * Renders name-value `pairs` as a definition list.
 * @param {[Child, Child][]} pairs
 */
export const renderDefinitionList = (pairs) =>
  createElement(
    "dl",
    { class: "definition-list" },
    pairs.map(([name, value]) =>
      createElement("div", {}, createElement("dt", {}, name), createElement("dd", {}, value)),
    ),
  );

/** @typedef {{label: string, value: Child, note?: Child, isError?: boolean}} MetricTile */

/**
 * Renders `metrics` as a row of tiles.
 * @param {MetricTile[]} metrics
 */
export const renderMetricTiles = (metrics) =>
  createElement(
    "dl",
    { class: "tiles" },
    metrics.map(({ label, value, note, isError }) =>
      createElement(
        "div",
        { class: isError ? "card unhealthy" : "card" },
        createElement("dt", {}, label),
        createElement("dd", { class: "metric-value" }, value),
        note && createElement("dd", { class: "note" }, note),
      ),
    ),
  );

/**
 * Renders a table. A title that starts with # marks a numeric column.
 * @param {string[]} titles
 * @param {Child[][]} rows
 */
export function renderTable(titles, rows) {
  const getColumnClass = (/** @type {number} */ columnIndex) =>
    titles[columnIndex].startsWith("#") ? "number" : null;
  const headerCells = titles.map((title, columnIndex) =>
    createElement("th", { class: getColumnClass(columnIndex) }, title.replace("#", "")),
  );
  const bodyRows = rows.map((row) =>
    createElement(
      "tr",
      {},
      row.map((cell, columnIndex) =>
        createElement("td", { class: getColumnClass(columnIndex) }, cell),
      ),
    ),
  );
  return createElement(
    "div",
    { class: "scroll" },
    createElement(
      "table",
      {},
      createElement("thead", {}, createElement("tr", {}, headerCells)),
      createElement("tbody", {}, bodyRows),
    ),
  );
}
