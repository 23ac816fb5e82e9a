// The leaderboards view: a preview of each leaderboard, or the ranking of one.

import { renderCsvButton, renderFilterForm, renderPager } from "../components/controls.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import { renderCard, renderEmptyState, renderHeading, renderNote } from "../components/layout.js";
import { renderUser, renderUserText } from "../components/user-content.js";
import { buildApiPath, fetchJson } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { formatCount, formatInteger } from "../core/format.js";
import { buildQueryString, buildRouteUrl } from "../core/routing.js";
import { statusMonitor } from "../core/status.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */
/** @typedef {{rank: number, user: string, value: import("../core/api.js").JsonInteger}} LeaderboardEntry */
/** @typedef {{leaderboard: string, keep: string, users: number}} Leaderboard */

const KEEP_DESCRIPTIONS = new Map(
  Object.entries({
    max: "Each user's highest score",
    min: "Each user's lowest score; lowest is best",
    latest: "Each user's latest score",
    sum: "The sum of each user's scores",
  }),
);
const LEADERBOARDS_PER_PAGE = 12;
const PREVIEW_ENTRY_COUNT = 5;

/** @param {ViewContext} view */
export function renderLeaderboardsView(view) {
  const { leaderboard, cursor } = view.params;
  if (leaderboard) return renderLeaderboard(view, leaderboard);
  const addEntries = async (/** @type {Leaderboard} */ item) => {
    const query = buildQueryString({ keep: item.keep, limit: PREVIEW_ENTRY_COUNT });
    // One name that a browser cannot request must not hide the other leaderboards.
    const page = await fetchJson(buildApiPath`leaderboards/${item.leaderboard}` + query).catch(
      () => null,
    );
    return { ...item, entries: page?.items };
  };
  const fetchPreviews = async () => {
    const page = await fetchJson(
      buildApiPath`leaderboards` + buildQueryString({ limit: LEADERBOARDS_PER_PAGE, cursor }),
    );
    return { ...page, items: await Promise.all(page.items.map(addEntries)) };
  };
  const previews = view.renderPolled(fetchPreviews, ({ items, next }) =>
    createElement(
      "div",
      { class: "stack" },
      items.length
        ? createElement("div", { class: "card-grid" }, items.map(renderPreview))
        : renderCard(
            "No leaderboards yet",
            renderCurlExample("A score starts one:", EXAMPLE_EVENTS.score),
          ),
      renderPager(next),
    ),
  );
  return [renderHeading("Leaderboards"), previews];
}

/** @param {Leaderboard & {entries?: LeaderboardEntry[]}} preview */
function renderPreview({ leaderboard, keep, users, entries }) {
  return renderCard(
    renderUserText(leaderboard),
    [renderNote(KEEP_DESCRIPTIONS.get(keep)), entries && renderEntries(entries)],
    createElement(
      "a",
      { href: buildRouteUrl("leaderboards", { leaderboard, keep }) },
      formatCount(users, "user"),
    ),
  );
}

/**
 * @param {ViewContext} view
 * @param {string} leaderboard
 */
function renderLeaderboard(view, leaderboard) {
  const { keep = "max", around, followed_by: followedBy, cursor } = view.params;
  const path = buildApiPath`leaderboards/${leaderboard}`;
  const filters = { keep, followed_by: followedBy };
  const list = view.renderStreamed(
    path + buildQueryString({ ...filters, cursor, around: cursor ? null : around }),
    ({ items, next }) => [renderEntries(items, around ?? followedBy), renderPager(next)],
  );
  const fields = [{ param: "around", label: "Find user" }];
  if (!statusMonitor.publicOnly) fields.push({ param: "followed_by", label: "Followed by" });
  return [
    renderHeading(["Leaderboard ", renderUserText(leaderboard)], renderFilterForm(fields, "Show")),
    renderCard(
      KEEP_DESCRIPTIONS.get(keep) ?? "Scores",
      list,
      renderCsvButton(path, filters, "leaderboard"),
    ),
  ];
}

/**
 * @param {LeaderboardEntry[]} entries
 * @param {string} [selectedUser]
 */
function renderEntries(entries, selectedUser) {
  if (entries.length === 0) return renderEmptyState("No one is ranked.");
  return createElement(
    "ol",
    { class: "leaderboard" },
    entries.map(({ rank, user, value }) =>
      createElement(
        "li",
        { "data-key": user, "aria-current": user === selectedUser && "true" },
        createElement("span", { class: "rank" }, formatInteger(rank)),
        renderUser(user),
        createElement("span", { class: "number" }, formatInteger(value)),
      ),
    ),
  );
}
