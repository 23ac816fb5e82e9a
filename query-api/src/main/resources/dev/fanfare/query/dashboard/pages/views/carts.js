// The carts view: the non-empty carts, least recently updated first.

import { renderCart } from "../components/cart.js";
import { renderCsvButton, renderPager, renderTabs } from "../components/controls.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import {
  renderCard,
  renderEmptyState,
  renderHeading,
  renderListWithDetails,
  renderTable,
} from "../components/layout.js";
import { renderAvatar, renderUserLink, renderUserText } from "../components/user-content.js";
import { buildApiPath } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { formatInteger, formatRelativeTime } from "../core/format.js";
import { computePeriodStart } from "../core/periods.js";
import { buildQueryString, buildUpdatedRouteUrl } from "../core/routing.js";

/** @typedef {{user: string, updated: string, lines: number, quantity: number}} CartSummary */

const IDLE_LABELS = { all: "All", hour: "Idle 1 hour", day: "1 day", week: "7 days" };

/** @param {import("../core/view-context.js").ViewContext} view */
export function renderCartsView(view) {
  const { idle = "all", user, cursor } = view.params;
  const filters = { updated_before: computePeriodStart(idle) };
  const renderNoResults = () =>
    filters.updated_before || cursor
      ? renderEmptyState("No carts match.")
      : renderCurlExample("All carts are empty. This fills one:", EXAMPLE_EVENTS.cartAdd);
  const renderRow = (/** @type {CartSummary} */ cart) => [
    createElement(
      "span",
      { class: "user" },
      renderAvatar(cart.user),
      createElement(
        "a",
        {
          href: buildUpdatedRouteUrl({ user: cart.user, cursor }),
          "aria-current": cart.user === user && "true",
        },
        renderUserText(cart.user),
      ),
    ),
    formatRelativeTime(cart.updated),
    formatInteger(cart.lines),
    formatInteger(cart.quantity),
  ];
  const list = view.renderPolled(
    buildApiPath`carts` + buildQueryString({ ...filters, cursor }),
    ({ items, next }) => [
      items.length
        ? renderTable(["User", "Updated", "#Lines", "#Items"], items.map(renderRow))
        : renderNoResults(),
      renderPager(next),
    ],
  );
  const listCard = renderCard(
    "Longest idle first",
    list,
    renderCsvButton(buildApiPath`carts`, filters, "carts"),
  );
  return [
    renderHeading("Carts", renderTabs("idle", IDLE_LABELS, idle)),
    user
      ? renderListWithDetails(
          listCard,
          renderCard(
            ["Cart of ", renderUserText(user)],
            renderCart(view, user),
            renderUserLink(user, "Open the user"),
          ),
        )
      : listCard,
  ];
}
