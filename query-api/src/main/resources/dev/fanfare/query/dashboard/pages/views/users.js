// The users view: one user's feeds, notifications, activity, relations and cart.

import { addPostSummaries, renderNotifications, renderReactions } from "../components/activity.js";
import { renderCart } from "../components/cart.js";
import { renderPager, renderSearchField, renderTabs } from "../components/controls.js";
import {
  renderCard,
  renderColumns,
  renderDefinitionList,
  renderEmptyState,
  renderHeading,
} from "../components/layout.js";
import { renderPostList } from "../components/post-list.js";
import {
  renderAvatar,
  renderUser,
  renderUserList,
  renderUserText,
  renderWhiteSpaceWarning,
} from "../components/user-content.js";
import { buildApiPath, fetchJson } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { formatCount, formatInteger, formatRelativeTime } from "../core/format.js";
import { buildQueryString } from "../core/routing.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */
/** @typedef {{items: {user: string, time: string, mutual: number}[], next: string | null}} UserPage */

const FEED_LABELS = {
  timeline: "Timeline",
  inbox: "Inbox",
  posts: "Posts",
  replies: "Replies",
  mentions: "Mentions",
};
const REACTION_LABELS = { likes: "Likes", votes: "Votes" };
const USER_LIST_LABELS = {
  followers: "Followers",
  following: "Following",
  blocks: "Blocks",
  mutes: "Mutes",
};

/** @param {ViewContext} view */
export function renderUsersView(view) {
  const { user, list = "timeline", other } = view.params;
  const searchField = renderSearchField("user", "User", "Show");
  if (!user)
    return [
      renderHeading("Users", searchField),
      renderCard("Recent authors", view.renderPolled("v1/posts?sort=new&limit=100", renderAuthors)),
    ];
  const counts = view.renderPolled(
    buildApiPath`users/${user}`,
    ({ followers, following, posts, karma }) =>
      createElement(
        "p",
        { class: "note" },
        `${formatCount(followers, "follower")} · ${formatInteger(following)} following · ${formatCount(posts, "post")} · ${formatInteger(karma)} karma`,
      ),
  );
  return [
    renderHeading(
      createElement("span", { class: "user" }, renderAvatar(user), renderUserText(user)),
      searchField,
    ),
    renderWhiteSpaceWarning(user),
    createElement("div", { class: "summary" }, counts),
    renderColumns(
      createElement(
        "section",
        { class: "card" },
        createElement(
          "div",
          { class: "card-head" },
          renderTabs("list", { ...FEED_LABELS, notifications: "Notifications" }, list),
          renderTabs("list", { ...REACTION_LABELS, ...USER_LIST_LABELS }, list),
        ),
        renderSelectedList(view, user, list),
      ),
      [
        renderCard("Cart", renderCart(view, user)),
        renderCard(
          "Might follow",
          view.renderPolled(
            buildApiPath`users/${user}/suggestions` + buildQueryString({ limit: 5 }),
            renderSuggestions,
          ),
        ),
        renderCard("Relation", [
          renderSearchField("other", "To", "Compare"),
          other && renderRelation(view, user, other),
        ]),
      ],
    ),
  ];
}

/** @param {UserPage} posts */
function renderAuthors({ items }) {
  const names = [...new Set(items.map((post) => post.user))].sort();
  return names.length
    ? renderUserList(names)
    : renderEmptyState("No one has posted. Type a name above to see a user's follows and cart.");
}

/**
 * @param {ViewContext} view
 * @param {string} user
 * @param {string} list
 */
function renderSelectedList(view, user, list) {
  const path =
    buildApiPath`users/${user}/${list}` + buildQueryString({ cursor: view.params.cursor });
  if (Object.hasOwn(FEED_LABELS, list)) {
    return view.renderStreamed(path, ({ items, next }) => [
      items.length ? renderPostList(items) : renderEmptyState("No posts here yet."),
      renderPager(next),
    ]);
  }
  if (list === "notifications") {
    return view.renderStreamed(
      path,
      (page) => [renderNotifications(page), renderPager(page.next)],
      addPostSummaries,
    );
  }
  if (Object.hasOwn(REACTION_LABELS, list)) {
    return view.renderPolled(
      () => fetchJson(path).then(addPostSummaries),
      (page) => [renderReactions(page), renderPager(page.next)],
    );
  }
  if (!Object.hasOwn(USER_LIST_LABELS, list)) return renderEmptyState("There is no such list.");
  return view.renderPolled(path, (/** @type {UserPage} */ { items, next }) => [
    items.length
      ? renderDefinitionList(
          items.map((follow) => [renderUser(follow.user), formatRelativeTime(follow.time)]),
        )
      : renderEmptyState("No one yet."),
    renderPager(next),
  ]);
}

/** @param {UserPage} page */
function renderSuggestions({ items }) {
  return items.length
    ? renderDefinitionList(
        items.map(({ user, mutual }) => [renderUser(user), `${formatInteger(mutual)} mutual`]),
      )
    : renderEmptyState("No one to suggest.");
}

/**
 * @param {ViewContext} view
 * @param {string} user
 * @param {string} other
 */
function renderRelation(view, user, other) {
  const names = (/** @type {UserPage} */ { items, next }) =>
    items.length
      ? [
          renderUserList(items.map((item) => item.user)),
          next && createElement("p", { class: "note" }, "and more"),
        ]
      : createElement("p", { class: "note" }, "No one.");
  const followStatus = view.renderPolled(
    buildApiPath`users/${user}/following/${other}`,
    (response) =>
      renderDefinitionList([
        [
          [renderUserText(user), " follows ", renderUserText(other)],
          response.following ? "yes" : "no",
        ],
        [
          [renderUserText(other), " follows ", renderUserText(user)],
          response.followed_by ? "yes" : "no",
        ],
      ]),
  );
  return [
    followStatus,
    createElement("h3", {}, "Both follow"),
    view.renderPolled(buildApiPath`users/${user}/common/${other}`, names),
    createElement("h3", {}, renderUserText(user), " reaches ", renderUserText(other), " via"),
    view.renderPolled(buildApiPath`users/${user}/via/${other}`, names),
  ];
}
