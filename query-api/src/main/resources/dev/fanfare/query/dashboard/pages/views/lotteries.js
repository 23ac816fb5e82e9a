// The lotteries view: one lottery's draws, newest first, or all winners of one draw.

import { renderCsvButton, renderPager, renderSearchField } from "../components/controls.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import {
  renderCard,
  renderEmptyState,
  renderHeading,
  renderMetricTiles,
  renderNote,
} from "../components/layout.js";
import { renderUser, renderUserText } from "../components/user-content.js";
import { buildApiPath, fetchJson } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { formatCount, formatInteger } from "../core/format.js";
import { buildQueryString, buildRouteUrl } from "../core/routing.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */
/** @typedef {{rank: number, user: string | null}} Winner */
/** @typedef {{id: string, seed: string, entrants: number, winner_count: number, winners: Winner[]}} Draw */

const DRAWS_PER_PAGE = 24;
const PREVIEW_WINNER_COUNT = 10;
const WINNERS_PER_PAGE = 100;

/** @param {ViewContext} view */
export function renderLotteriesView(view) {
  const { lottery, draw, cursor } = view.params;
  const searchField = renderSearchField("lottery", "Lottery", "Show", { draw: null });
  if (lottery)
    return [
      renderHeading(["Lottery ", renderUserText(lottery)], searchField),
      draw
        ? renderWinnersCard(view, lottery, draw)
        : view.renderPolled(createDrawLoader(lottery, cursor), (page) =>
            renderLottery(lottery, page),
          ),
    ];
  const example = EXAMPLE_EVENTS.enter.lottery;
  return [
    renderHeading("Lotteries", searchField),
    renderCard(
      "Look one up by its name",
      renderCurlExample(
        "This enters a user in a lottery and draws a winner:",
        EXAMPLE_EVENTS.enter,
        EXAMPLE_EVENTS.draw,
      ),
      createElement(
        "a",
        { href: buildRouteUrl("lotteries", { lottery: example }) },
        `Open “${example}”`,
      ),
    ),
  ];
}

/**
 * Returns a function that fetches a page of draws. It fetches the first winners of each draw once.
 * @param {string} lottery
 * @param {string | undefined} cursor
 */
function createDrawLoader(lottery, cursor) {
  /** @type {Map<string, Winner[]>} */
  const winnersByDraw = new Map();
  const addWinners = async (/** @type {Draw} */ draw) => {
    if (!winnersByDraw.has(draw.id)) {
      const { items } = await fetchJson(
        buildWinnersPath(lottery, draw.id) + buildQueryString({ limit: PREVIEW_WINNER_COUNT }),
      );
      winnersByDraw.set(draw.id, items);
    }
    return { ...draw, winners: winnersByDraw.get(draw.id) };
  };
  return async () => {
    const page = await fetchJson(
      buildApiPath`lotteries/${lottery}/draws` +
        buildQueryString({ limit: DRAWS_PER_PAGE, cursor }),
    );
    return { ...page, items: await Promise.all(page.items.map(addWinners)) };
  };
}

/**
 * @param {string} lottery
 * @param {string} drawId
 */
const buildWinnersPath = (lottery, drawId) =>
  buildApiPath`lotteries/${lottery}/draws/${drawId}/winners`;

/**
 * @param {string} lottery
 * @param {import("../core/api.js").Page<Draw> & {entrants: number, total: number}} page
 */
function renderLottery(lottery, { entrants, total, items, next }) {
  return createElement(
    "div",
    { class: "stack" },
    renderMetricTiles([
      { label: "Entrants", value: formatInteger(entrants) },
      { label: "Draws", value: formatInteger(total) },
    ]),
    items.length
      ? createElement(
          "div",
          { class: "card-grid" },
          items.map((draw) => renderDraw(lottery, draw)),
        )
      : renderEmptyState("No draw yet."),
    renderPager(next),
    renderNote(
      "To check a draw, take those who entered before it and exclude the winners of earlier draws, unless it was sent with ",
      createElement("code", {}, '"repeat": true'),
      ". Its winners have the lowest SHA-256 of the seed, a line feed and their name.",
    ),
  );
}

/**
 * @param {string} lottery
 * @param {Draw} draw
 */
function renderDraw(lottery, { id, seed, entrants, winner_count: winnerCount, winners }) {
  const content = [
    renderWinners(winners),
    winnerCount > PREVIEW_WINNER_COUNT &&
      renderNote(
        createElement(
          "a",
          { href: buildRouteUrl("lotteries", { lottery, draw: id }) },
          `All ${formatCount(winnerCount, "winner")}`,
        ),
      ),
    renderNote("Seed ", createElement("code", {}, renderUserText(seed))),
  ];
  return renderCard(
    ["Draw ", renderUserText(id)],
    content,
    createElement("span", { class: "note" }, formatCount(entrants, "entrant")),
  );
}

/** @param {Winner[]} winners */
function renderWinners(winners) {
  if (winners.length === 0) return renderEmptyState("No winners.");
  return createElement(
    "ol",
    { class: "winners" },
    winners.map(({ rank, user }) =>
      createElement(
        "li",
        { value: rank },
        user === null ? createElement("span", { class: "note" }, "Removed user") : renderUser(user),
      ),
    ),
  );
}

/**
 * @param {ViewContext} view
 * @param {string} lottery
 * @param {string} drawId
 */
function renderWinnersCard(view, lottery, drawId) {
  const path = buildWinnersPath(lottery, drawId);
  const list = view.renderPolled(
    path + buildQueryString({ limit: WINNERS_PER_PAGE, cursor: view.params.cursor }),
    ({ items, next, total }) => [
      renderNote(
        `${formatCount(total, "winner")} · `,
        createElement("a", { href: buildRouteUrl("lotteries", { lottery }) }, "All draws"),
      ),
      renderWinners(items),
      renderPager(next),
    ],
  );
  return renderCard(["Draw ", renderUserText(drawId)], list, renderCsvButton(path, {}, "winners"));
}
