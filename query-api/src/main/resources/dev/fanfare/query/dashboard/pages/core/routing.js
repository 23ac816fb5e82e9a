// Client-side routing. The URL fragment contains all of a view's state, as in
// #/boards?board=topics&days=3.

/** @typedef {Record<string, string | number | null | undefined>} QueryParams */

/** Returns the view name and the non-empty query parameters of the current URL fragment. */
export function parseRoute() {
  const [, name = "", query = ""] = location.hash.match(/^#\/?([^?]*)\??(.*)$/) ?? [];
  /** @type {Record<string, string | undefined>} */
  const params = Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value));
  return { name, params };
}

/**
 * Returns a query string of the non-empty `queryParams`, or "" if there are none.
 * @param {QueryParams} queryParams
 */
export function buildQueryString(queryParams) {
  const providedEntries = Object.entries(queryParams).filter(
    ([, value]) => value != null && value !== "",
  );
  return providedEntries.length
    ? `?${new URLSearchParams(providedEntries.map(([name, value]) => [name, `${value}`]))}`
    : "";
}

/**
 * @param {string} viewName
 * @param {QueryParams} queryParams
 */
export function buildRouteUrl(viewName, queryParams = {}) {
  return `#/${viewName}${buildQueryString(queryParams)}`;
}

/**
 * Returns the current route's URL with `changes` applied and the cursor reset to the first page.
 * @param {QueryParams} changes
 */
export function buildUpdatedRouteUrl(changes) {
  const { name, params } = parseRoute();
  return buildRouteUrl(name, { ...params, cursor: null, ...changes });
}
