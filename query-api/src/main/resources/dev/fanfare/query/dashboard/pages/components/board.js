// A board's ranking and its chart.

import { ApiError, buildApiPath, fetchJson } from "../core/api.js";
import { buildRangeParams, parseBucketIndex } from "../core/board-range.js";
import { createElement } from "../core/dom.js";
import { formatInteger } from "../core/format.js";
import { buildQueryString } from "../core/routing.js";
import { Chart } from "./chart.js";
import { renderUserText } from "./user-content.js";

/** @typedef {{board: string, first: string, last: string}} BoardDateRange */
/** @typedef {{rank: number, topic: string, label: string, count: import("../core/api.js").JsonInteger}} RankedTopic */
/** @typedef {{board: string, range: import("../core/board-range.js").BoardRange}} BoardSelection */

export const BOARD_LIST_PATH = "v1/boards?limit=1000";
const MAX_CHART_LINES = 5;

/** @type {Map<string, string>} */
const urlsByLinkCode = new Map();

/**
 * Returns the default board, preferring click boards to the built-in hashtags and links boards.
 * @param {BoardDateRange[]} boards
 */
export function selectDefaultBoard(boards) {
  const clickBoards = boards.filter(({ board }) => board !== "hashtags" && board !== "links");
  return clickBoards.find(({ board }) => board === "topics") ?? clickBoards.at(0) ?? boards.at(0);
}

/**
 * Renders `rankedTopics`. The bar of a charted topic has the color of its chart line.
 * @param {RankedTopic[]} rankedTopics
 * @param {(topic: string) => string} buildTopicUrl
 * @param {string} [selectedTopic]
 */
export function renderRanking(rankedTopics, buildTopicUrl, selectedTopic) {
  const maxCount = Number(rankedTopics[0].count);
  return createElement(
    "ol",
    { class: "ranking" },
    rankedTopics.map(({ rank, topic, label, count }) => {
      const seriesNumber = selectedTopic
        ? topic === selectedTopic && 1
        : rank <= MAX_CHART_LINES && rank;
      const style = `--bar-ratio: ${Number(count) / maxCount}; --bar: var(${seriesNumber ? `--series-${seriesNumber}` : "--faint"})`;
      return createElement(
        "li",
        { "data-key": topic, style },
        createElement("span", { class: "rank" }, formatInteger(rank)),
        createElement(
          "a",
          { href: buildTopicUrl(topic), "aria-current": topic === selectedTopic && "true" },
          renderUserText(label),
        ),
        createElement("span", { class: "number" }, formatInteger(count)),
      );
    }),
  );
}

/**
 * Returns the text to show for `topic`: the URL for a code on the links board, otherwise the topic.
 * @param {string} board
 * @param {string} topic
 */
export async function fetchTopicLabel(board, topic) {
  if (board !== "links") return topic;
  if (!urlsByLinkCode.has(topic)) {
    const { url } = await fetchJson(buildApiPath`links/${topic}`).catch((error) => {
      if (error instanceof ApiError && error.status === 404)
        return { url: `/s/${topic} (no longer in a visible post)` };
      throw error;
    });
    urlsByLinkCode.set(topic, url);
  }
  return /** @type {string} */ (urlsByLinkCode.get(topic));
}

/**
 * Returns `page` with a `label` in each item.
 * @param {string} board
 * @param {{items: RankedTopic[]}} page
 */
export async function addTopicLabels(board, page) {
  const addLabel = async (/** @type {RankedTopic} */ item) => ({
    ...item,
    label: await fetchTopicLabel(board, item.topic),
  });
  return { ...page, items: await Promise.all(page.items.map(addLabel)) };
}

/**
 * Renders the count in each day or hour for the topics from `fetchTopics`, or the board's totals if
 * it returns none.
 * @param {import("../core/view-context.js").ViewContext} view
 * @param {BoardSelection} selection
 * @param {number} height
 * @param {() => Promise<string[]>} fetchTopics
 */
export function renderSeriesChart(view, { board, range }, height, fetchTopics) {
  const { unit, chartBucketCount } = range;
  const chart = new Chart(view.signal, {
    title: `Counts for each of ${chartBucketCount} ${unit.countParam}`,
    height,
    formatX: unit.formatLabel,
  });
  const fetchSeries = async () => {
    const topicParams = (await fetchTopics()).map((topic) => `&topic=${encodeURIComponent(topic)}`);
    /** @type {{items: Record<string, string>[]}} */
    const { items } = await fetchJson(
      buildApiPath`boards/${board}/series` +
        buildQueryString({ ...buildRangeParams(range, chartBucketCount), limit: 1000 }) +
        topicParams.join(""),
    );
    const buildLine = async (/** @type {string | null} */ topic) => ({
      label: topic === null ? "all topics" : await fetchTopicLabel(board, topic),
      values: items.filter((point) => point.topic === topic).map((point) => Number(point.count)),
    });
    return {
      indexes: [...new Set(items.map((point) => parseBucketIndex(unit, point[unit.endParam])))],
      lines: await Promise.all([...new Set(items.map((point) => point.topic))].map(buildLine)),
    };
  };
  return view.renderPolled(fetchSeries, ({ indexes, lines }) => {
    chart.draw(indexes, lines);
    return chart.node;
  });
}

/**
 * Fetches the first MAX_CHART_LINES items of the ranking.
 * @param {BoardSelection} selection
 */
export const fetchLeaders = async ({ board, range }) =>
  addTopicLabels(
    board,
    await fetchJson(
      buildApiPath`boards/${board}` +
        buildQueryString({ ...buildRangeParams(range), limit: MAX_CHART_LINES }),
    ),
  );

/**
 * @param {import("../core/view-context.js").ViewContext} view
 * @param {BoardSelection} selection
 * @param {number} height
 */
export const renderLeadersChart = (view, selection, height) =>
  renderSeriesChart(view, selection, height, async () =>
    (await fetchLeaders(selection)).items.map((item) => item.topic),
  );
