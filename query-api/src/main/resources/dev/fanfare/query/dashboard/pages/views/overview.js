// The overview: a preview of each kind of data that exists.

import {
  BOARD_LIST_PATH,
  fetchLeaders,
  renderLeadersChart,
  renderRanking,
  selectDefaultBoard,
} from "../components/board.js";
import { renderCounterList } from "../components/counter-list.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import { renderCard, renderColumns, renderEmptyState } from "../components/layout.js";
import { renderPipelineMetrics } from "../components/pipeline-metrics.js";
import { renderPostList } from "../components/post-list.js";
import { renderUserText } from "../components/user-content.js";
import { fetchJson } from "../core/api.js";
import { parseBoardRange } from "../core/board-range.js";
import { createElement } from "../core/dom.js";
import { formatDate } from "../core/format.js";
import { buildRouteUrl } from "../core/routing.js";
import { statusMonitor } from "../core/status.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */

/** @param {ViewContext} view */
export function renderOverviewView(view) {
  return [
    createElement("h1", { class: "visually-hidden" }, "Overview"),
    renderPipelineMetrics(view),
    view.renderLayout(fetchOverviewLayout, (layout) => renderCards(view, layout)),
  ];
}

/** Fetches whether posts and counters exist, and the default board. */
async function fetchOverviewLayout() {
  const [posts, boards, counters] = await Promise.all(
    ["v1/posts?limit=1", BOARD_LIST_PATH, "v1/counters?limit=1"].map(fetchJson),
  );
  return {
    posts: posts.items.length > 0,
    board: selectDefaultBoard(boards.items),
    counters: counters.items.length > 0,
  };
}

/**
 * @param {ViewContext} view
 * @param {Awaited<ReturnType<typeof fetchOverviewLayout>>} found
 */
function renderCards(view, { posts, board, counters }) {
  const cards = [
    posts && renderTopPosts(view),
    board && renderTopTopics(view, board),
    counters && renderCounterPreview(view),
  ].filter(Boolean);
  if (cards.length === 0) return renderWelcome();
  return cards.length === 1 ? cards : renderColumns(cards[0], cards.slice(1));
}

function renderWelcome() {
  const title = statusMonitor.details.totals.applied
    ? "No posts, clicks or counts yet"
    : "Ready for your first event";
  return createElement(
    "section",
    { class: "card hero" },
    createElement("h2", {}, title),
    renderCurlExample(
      "Run this in a terminal, and watch this page.",
      EXAMPLE_EVENTS.post,
      EXAMPLE_EVENTS.click,
      EXAMPLE_EVENTS.count,
    ),
    createElement(
      "p",
      {},
      "Or load a log with ",
      createElement("code", {}, "fanfare replay FILE"),
      ", or read about ",
      createElement("a", { href: "docs" }, "every event and route"),
      ".",
    ),
  );
}

/** @param {ViewContext} view */
function renderTopPosts(view) {
  const list = view.renderStreamed("v1/posts?limit=9", (page) =>
    renderPostList(page.items, "brief"),
  );
  return renderCard(
    "Top posts",
    list,
    createElement("a", { href: buildRouteUrl("posts") }, "All posts"),
  );
}

/**
 * @param {ViewContext} view
 * @param {import("../components/board.js").BoardDateRange} dateRange
 */
function renderTopTopics(view, dateRange) {
  const { board, last: date } = dateRange;
  const range = parseBoardRange({}, dateRange);
  if (!range) return null;
  const chart = renderLeadersChart(view, { board, range }, 180);
  const list = view.renderPolled(
    () => fetchLeaders({ board, range }),
    ({ items }) =>
      items.length
        ? renderRanking(items, (topic) => buildRouteUrl("boards", { board, topic }))
        : renderEmptyState("Nothing on this day."),
  );
  const title = ["Top of ", renderUserText(board), createElement("small", {}, formatDate(date))];
  return renderCard(
    title,
    [createElement("div", { class: "no-legend" }, chart), list],
    createElement("a", { href: buildRouteUrl("boards", { board }) }, "Whole board"),
  );
}

/** @param {ViewContext} view */
function renderCounterPreview(view) {
  const list = view.renderPolled("v1/counters?limit=4", (page) => renderCounterList(page.items));
  return renderCard(
    "Counters",
    list,
    createElement("a", { href: buildRouteUrl("counters") }, "All counters"),
  );
}
