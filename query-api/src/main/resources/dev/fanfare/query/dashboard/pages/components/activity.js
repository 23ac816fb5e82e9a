// A user's notifications, likes and votes. Their items name posts by id.

import { fetchJson } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { formatCount, formatInteger, formatRelativeTime } from "../core/format.js";
import { buildRouteUrl } from "../core/routing.js";
import { renderEmptyState, renderNote } from "./layout.js";
import { renderUser, renderUserText } from "./user-content.js";

/** @typedef {{post: string | null, time: string, summary?: string}} ActivityItem */
/** @typedef {ActivityItem & {type: keyof typeof NOTIFICATION_VERBS, users: string[], count: number, unread: boolean}} UserNotification */

const NOTIFICATION_VERBS = {
  like: "liked",
  reply: "replied",
  repost: "reposted",
  mention: "mentioned this user",
  follow: "started following",
};
const MAX_UNREAD_COUNT = 100;
const MAX_SUMMARY_LENGTH = 90;

/**
 * Returns `page` with a `summary` of the post in each item that names a visible one.
 * @param {{items: ActivityItem[]}} page
 */
export async function addPostSummaries(page) {
  const idParams = page.items.flatMap(({ post }) => (post === null ? [] : [["id", post]]));
  /** @type {import("./post-list.js").Post[]} */
  const posts = idParams.length
    ? (await fetchJson(`v1/posts?${new URLSearchParams(idParams)}`)).items
    : [];
  const summariesById = new Map(
    posts.map(({ id, title, content, original }) => [
      id,
      title || content || original?.title || original?.content,
    ]),
  );
  return {
    ...page,
    items: page.items.map((item) => ({ ...item, summary: summariesById.get(item.post ?? "") })),
  };
}

/**
 * @param {ActivityItem} item
 * @param {import("../core/dom.js").Child} description
 * @param {boolean} isUnread
 */
function renderActivityRow({ post, time, summary }, description, isUnread = false) {
  const characters = [...(summary || post || "")];
  const label =
    characters.slice(0, MAX_SUMMARY_LENGTH).join("") +
    (characters.length > MAX_SUMMARY_LENGTH ? "…" : "");
  return createElement(
    "li",
    {},
    createElement(
      "div",
      {},
      description,
      post !== null &&
        createElement(
          "div",
          {},
          createElement("a", { href: buildRouteUrl("posts", { post }) }, renderUserText(label)),
        ),
    ),
    createElement(
      "div",
      { class: "meta" },
      isUnread && createElement("span", { class: "chip unread" }, "unread"),
      formatRelativeTime(time),
    ),
  );
}

/** @param {{items: UserNotification[], unread: number}} page */
export function renderNotifications({ items, unread }) {
  if (items.length === 0) return renderEmptyState("No notifications.");
  const describeNotification = (/** @type {UserNotification} */ { type, users, count }) => [
    users.map((user, index) => [index > 0 && ", ", renderUser(user)]),
    count > users.length && ` and ${formatCount(count - users.length, "other")}`,
    ` ${NOTIFICATION_VERBS[type]}`,
  ];
  return [
    renderNote(`${formatInteger(unread)}${unread >= MAX_UNREAD_COUNT ? " or more" : ""} unread`),
    createElement(
      "ol",
      { class: "activity" },
      items.map((item) => renderActivityRow(item, describeNotification(item), item.unread)),
    ),
  ];
}

/**
 * Renders a page of likes, or of votes, whose items have a `value`.
 * @param {{items: (ActivityItem & {value?: number})[]}} page
 */
export function renderReactions({ items }) {
  if (items.length === 0) return renderEmptyState("None yet.");
  return createElement(
    "ol",
    { class: "activity" },
    items.map((item) =>
      renderActivityRow(item, item.value && (item.value > 0 ? "Voted up" : "Voted down")),
    ),
  );
}
