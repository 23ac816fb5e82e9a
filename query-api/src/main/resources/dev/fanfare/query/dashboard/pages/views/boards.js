// The boards view: a ranking over days or hours. The default is the last day with data.

import {
  addTopicLabels,
  BOARD_LIST_PATH,
  fetchTopicLabel,
  renderLeadersChart,
  renderRanking,
  renderSeriesChart,
  selectDefaultBoard,
} from "../components/board.js";
import { renderCsvButton, renderPager, renderSearchField } from "../components/controls.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import {
  renderCard,
  renderColumns,
  renderDefinitionList,
  renderEmptyState,
  renderHeading,
  renderListWithDetails,
  renderNote,
} from "../components/layout.js";
import { renderRangePicker } from "../components/range-picker.js";
import { renderExternalLink, renderUserText } from "../components/user-content.js";
import { buildApiPath, fetchJson } from "../core/api.js";
import {
  buildRangeParams,
  DAY,
  HOUR,
  parseBoardRange,
  parseBucketIndex,
} from "../core/board-range.js";
import { createElement, patchChildren } from "../core/dom.js";
import { formatCount, formatDate, formatInteger } from "../core/format.js";
import { buildQueryString, buildRouteUrl, buildUpdatedRouteUrl } from "../core/routing.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */
/** @typedef {import("../components/board.js").BoardDateRange} BoardDateRange */
/** @typedef {import("../components/board.js").BoardSelection} BoardSelection */

const MAX_EXACT_USER_COUNT = 4096;

/** @param {ViewContext} view */
export function renderBoardsView(view) {
  const controls = createElement("div", { class: "controls" });
  const fetchBoardLayout = async () => {
    /** @type {{items: BoardDateRange[]}} */
    const { items } = await fetchJson(BOARD_LIST_PATH);
    const { board, hours, hour } = view.params;
    const now = new Date().toISOString();
    const today = now.slice(0, 10);
    return {
      names: items.map((dateRange) => dateRange.board),
      boardDates: board
        ? (items.find((dateRange) => dateRange.board === board) ?? {
            board,
            first: today,
            last: today,
          })
        : selectDefaultBoard(items),
      // Recreates the view when the default hour ends.
      defaultHour: hours && !hour && parseBucketIndex(HOUR, now),
    };
  };
  const body = view.renderLayout(fetchBoardLayout, ({ names, boardDates }) =>
    boardDates
      ? renderBoard(view, controls, names, boardDates)
      : renderCard("No boards yet", renderCurlExample("A click starts one:", EXAMPLE_EVENTS.click)),
  );
  return [renderHeading("Boards", controls), body];
}

/**
 * Renders the board's cards and fills `controls`. Updates both when the range picker edits the route.
 * @param {ViewContext} view
 * @param {HTMLElement} controls
 * @param {string[]} names
 * @param {BoardDateRange} boardDates
 */
function renderBoard(view, controls, names, boardDates) {
  const { board } = boardDates;
  const container = createElement("div");
  /** @type {ViewContext | undefined} */
  let rangeView;
  const renderRange = () => {
    rangeView?.close();
    rangeView = view.createChild();
    const range = parseBoardRange(rangeView.params, boardDates);
    if (!range) {
      container.replaceChildren(
        renderEmptyState(
          "In the URL, date must have the form 2019-10-22 and days must be from 1 to 30, or hour must have the form 2019-10-22T09:00Z and hours must be from 1 to 48.",
        ),
      );
      return;
    }
    patchChildren(controls, [
      renderBoardPicker(names, board),
      renderRangePicker(range, renderRange),
    ]);
    const selection = { board, range };
    const ranking = renderRankingCard(rangeView, selection, boardDates);
    const { topic } = rangeView.params;
    container.replaceChildren(
      topic
        ? renderListWithDetails(ranking, renderTopicCard(rangeView, selection, topic))
        : renderColumns(ranking, renderTrendCards(rangeView, selection)),
    );
  };
  renderRange();
  queueMicrotask(view.page.restoreFocus);
  return container;
}

/**
 * @param {string[]} names
 * @param {string} selectedBoard
 */
function renderBoardPicker(names, selectedBoard) {
  const options = [...new Set([...names, selectedBoard])].map((name) =>
    createElement("option", { value: name, selected: name === selectedBoard }, name),
  );
  const select = createElement("select", { id: "board", "aria-label": "Board" }, options);
  select.addEventListener(
    "change",
    () =>
      (location.hash = buildUpdatedRouteUrl({ board: select.value, topic: null, around: null })),
  );
  return select;
}

/**
 * @param {ViewContext} view
 * @param {BoardSelection} selection
 * @param {BoardDateRange} boardDates
 */
function renderRankingCard(view, { board, range }, { first, last }) {
  const { cursor, topic, around } = view.params;
  const { unit, lastIndex, bucketCount } = range;
  const path = buildApiPath`boards/${board}`;
  const rangeParams = buildRangeParams(range);
  const renderNoResults = () =>
    renderEmptyState(
      `Nothing in these ${unit.countParam}. `,
      rangeParams.date !== last &&
        createElement(
          "a",
          { href: buildUpdatedRouteUrl({ date: null, hour: null, hours: null }) },
          `Go to ${formatDate(last)}`,
        ),
    );
  const formatExpired = (/** @type {string[]} */ expired) =>
    unit.formatRange(
      parseBucketIndex(unit, expired[0]),
      parseBucketIndex(unit, expired[expired.length - 1]),
    );
  const list = view.renderStreamed(
    path + buildQueryString({ ...rangeParams, cursor, around: cursor ? null : around }),
    ({ items, next, zone, expired }) => [
      items.length
        ? renderRanking(items, (name) => buildUpdatedRouteUrl({ topic: name, cursor }), topic)
        : renderNoResults(),
      expired.length > 0 &&
        createElement(
          "p",
          { class: "error-message" },
          `Expired, so not counted: ${formatExpired(expired.toSorted())}.`,
        ),
      renderPager(next),
      renderNote(
        unit === DAY
          ? `Days are in ${zone}. This board starts on ${formatDate(first)}.`
          : "Hours are in UTC, and expire after 72 hours.",
      ),
    ],
    (page) => addTopicLabels(board, page),
  );
  const summary =
    unit === DAY &&
    view.renderPolled(`${path}/summary${buildQueryString(rangeParams)}`, ({ count, users }) =>
      renderNote(
        `${formatInteger(count)} in total`,
        users > 0 && ` · ${formatEstimatePrefix(users)}${formatCount(users, "distinct user")}`,
      ),
    );
  return renderCard(
    unit.formatRange(lastIndex - bucketCount + 1, lastIndex),
    [
      summary && createElement("div", { class: "summary" }, summary),
      around &&
        renderNote(
          createElement("a", { href: buildUpdatedRouteUrl({ around: null }) }, "Go to the top"),
        ),
      list,
    ],
    renderCsvButton(path, rangeParams, `board-${unit.formatIso(lastIndex).slice(0, 13)}`),
  );
}

/** @param {number} userCount */
const formatEstimatePrefix = (userCount) => (userCount > MAX_EXACT_USER_COUNT ? "about " : "");

/**
 * @param {ViewContext} view
 * @param {BoardSelection} selection
 */
function renderTrendCards(view, selection) {
  return [
    renderCard(
      `The leaders, by ${selection.range.unit.name.toLowerCase()}`,
      renderLeadersChart(view, selection, 260),
    ),
    renderCard(
      "The whole board",
      renderSeriesChart(view, selection, 160, async () => []),
    ),
    selection.board !== "links" &&
      renderCard("Look up a topic", renderSearchField("topic", "Topic", "Show")),
  ];
}

/**
 * @param {ViewContext} view
 * @param {BoardSelection} selection
 * @param {string} topic
 */
function renderTopicCard(view, selection, topic) {
  const { board, range } = selection;
  const fetchTopic = async () => ({
    ...(await fetchJson(
      buildApiPath`boards/${board}/topics/${topic}` + buildQueryString(buildRangeParams(range)),
    )),
    label: await fetchTopicLabel(board, topic),
  });
  const details = view.renderPolled(fetchTopic, ({ rank, count, users, label }) => {
    /** @type {[string, import("../core/dom.js").Child][]} */
    const rows = [
      [
        "Rank",
        rank === null
          ? "none"
          : createElement(
              "a",
              { href: buildUpdatedRouteUrl({ around: topic }), title: "Show in the ranking" },
              formatInteger(rank),
            ),
      ],
      ["Count", formatInteger(count)],
    ];
    if (users > 0)
      rows.push(["Distinct users", formatEstimatePrefix(users) + formatInteger(users)]);
    if (board === "links") rows.push(["URL", renderExternalLink(label)]);
    return renderDefinitionList(rows);
  });
  return renderCard(
    renderUserText(board === "links" ? `/s/${topic}` : topic),
    [
      renderSeriesChart(view, selection, 260, async () => [topic]),
      details,
      board === "hashtags" &&
        renderNote(
          createElement(
            "a",
            { href: buildRouteUrl("posts", { tag: topic }) },
            "Posts with this tag",
          ),
        ),
    ],
    createElement(
      "a",
      { href: buildUpdatedRouteUrl({ topic: null, around: null }) },
      "Back to the leaders",
    ),
  );
}
