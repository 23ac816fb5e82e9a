// Controls that update the route. Each has an id, which is used to restore its focus after
// rendering.

import { sendRequest } from "../core/api.js";
import { createElement, patchChildren } from "../core/dom.js";
import { buildQueryString, buildUpdatedRouteUrl, parseRoute } from "../core/routing.js";

/** @typedef {import("../core/routing.js").QueryParams} QueryParams */

const MAX_CSV_ROWS = 1000;

/**
 * Renders one link per value of the route parameter `param`.
 * @param {string} param
 * @param {Record<string, string>} labels
 * @param {string | null} selectedValue
 * @param {QueryParams} resetParams further changes that each link makes
 */
export function renderTabs(param, labels, selectedValue, resetParams = {}) {
  const links = Object.entries(labels).map(([value, label]) =>
    createElement(
      "a",
      {
        id: `${param}-${value}`,
        href: buildUpdatedRouteUrl({ ...resetParams, [param]: value }),
        "aria-current": value === selectedValue && "true",
      },
      label,
    ),
  );
  return createElement("nav", { class: "tabs", "aria-label": param }, links);
}

/** @typedef {{param: string, label: string, type?: string}} FormField */

/**
 * Renders a form that sets one route parameter per field. Values are trimmed, because a pasted name
 * often has surrounding white space.
 * @param {FormField[]} fields
 * @param {string} buttonLabel
 * @param {(values: Record<string, string>) => QueryParams} toRouteChanges
 */
export function renderFilterForm(fields, buttonLabel, toRouteChanges = (values) => values) {
  const inputs = fields.map(({ param, type = "search" }) =>
    createElement("input", {
      id: param,
      type,
      value: parseRoute().params[param],
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );
  const handleSubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    inputs.forEach((input) => (input.value = input.value.trim()));
    location.hash = buildUpdatedRouteUrl(
      toRouteChanges(Object.fromEntries(inputs.map((input) => [input.id, input.value]))),
    );
  };
  return createElement(
    "form",
    { class: fields.length === 1 ? "field" : "filters", onsubmit: handleSubmit },
    fields.map(({ param, label }, index) =>
      createElement(
        "div",
        { class: "field" },
        createElement("label", { for: param }, label),
        inputs[index],
      ),
    ),
    createElement("button", { id: `${fields[0].param}-go` }, buttonLabel),
  );
}

/**
 * Renders a search field that sets the route parameter `param`.
 * @param {string} param
 * @param {string} label
 * @param {string} buttonLabel
 * @param {QueryParams} resetParams further changes that a search makes
 */
export const renderSearchField = (param, label, buttonLabel, resetParams = {}) =>
  renderFilterForm([{ param, label }], buttonLabel, (values) => ({ ...resetParams, ...values }));

/**
 * @param {string | null} nextCursor null on the last page
 * @param {string} param the route parameter that contains this list's cursor
 */
export function renderPager(nextCursor, param = "cursor") {
  const renderLink = (/** @type {string | null} */ cursor, /** @type {string} */ label) =>
    createElement("a", { class: "button", href: buildUpdatedRouteUrl({ [param]: cursor }) }, label);
  const firstPageLink = parseRoute().params[param] && renderLink(null, "First page");
  const nextPageLink = nextCursor && renderLink(nextCursor, "Next page");
  return (
    (firstPageLink || nextPageLink) &&
    createElement("nav", { class: "pager", "aria-label": "Pages" }, firstPageLink, nextPageLink)
  );
}

/**
 * Renders a button that downloads the first MAX_CSV_ROWS items of `path` as CSV.
 * @param {string} path
 * @param {QueryParams} queryParams
 * @param {string} baseName
 */
export function renderCsvButton(path, queryParams, baseName) {
  const label = "First 1,000 as CSV";
  const downloadCsv = async () => {
    try {
      const response = await sendRequest(
        path + buildQueryString({ ...queryParams, limit: MAX_CSV_ROWS }),
        "text/csv",
      );
      const href = URL.createObjectURL(await response.blob());
      createElement("a", { href, download: `${baseName}.csv` }).click();
      URL.revokeObjectURL(href);
      patchChildren(button, label);
    } catch {
      patchChildren(button, "Not saved; try again");
    }
  };
  const button = createElement("button", { class: "plain", onclick: downloadCsv }, label);
  return button;
}
