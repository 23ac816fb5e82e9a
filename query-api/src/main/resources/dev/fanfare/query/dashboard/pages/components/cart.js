// The contents of a user's cart.

import { buildApiPath } from "../core/api.js";
import { formatCount, formatInteger, formatRelativeTime } from "../core/format.js";
import { renderDefinitionList, renderEmptyState, renderNote } from "./layout.js";
import { renderUserText } from "./user-content.js";

/** @typedef {{items: {item: string, quantity: number}[], lines: number, quantity: number, updated: string}} Cart */

/**
 * @param {import("../core/view-context.js").ViewContext} view
 * @param {string} user
 */
export const renderCart = (view, user) =>
  view.renderPolled(
    buildApiPath`users/${user}/cart`,
    (/** @type {Cart} */ { items, lines, quantity, updated }) =>
      lines === 0
        ? renderEmptyState("The cart is empty.")
        : [
            renderDefinitionList(
              items.map((line) => [renderUserText(line.item), `× ${formatInteger(line.quantity)}`]),
            ),
            renderNote(
              `${formatCount(quantity, "item")} in ${formatCount(lines, "line")} · updated ${formatRelativeTime(updated)}`,
            ),
          ],
  );
