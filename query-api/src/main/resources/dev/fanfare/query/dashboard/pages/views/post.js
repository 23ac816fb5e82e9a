// The view of one post: its thread of replies, its counts, links, data and likers.

import { renderPager, renderTabs } from "../components/controls.js";
import {
  renderCard,
  renderColumns,
  renderDefinitionList,
  renderEmptyState,
  renderHeading,
  renderNote,
} from "../components/layout.js";
import { renderPostList } from "../components/post-list.js";
import { renderExternalLink, renderUserList, renderUserText } from "../components/user-content.js";
import { buildApiPath } from "../core/api.js";
import { createElement, patchChildren } from "../core/dom.js";
import { formatCount, formatInteger } from "../core/format.js";
import { buildQueryString } from "../core/routing.js";
import { statusMonitor } from "../core/status.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */

const REPLY_SORT_LABELS = { best: "Best", top: "Top", new: "New", old: "Old" };
const THREAD_DEPTH = 5;
const REPLIES_PER_LEVEL = 10;

/**
 * @param {ViewContext} view
 * @param {string} id
 */
export function renderPostView(view, id) {
  const details = createElement("div");
  const post = view.renderPolled(buildApiPath`posts/${id}`, (response) => {
    patchChildren(details, createElement("div", { class: "stack" }, renderDetailCards(response)));
    return renderPostList([response], "full");
  });
  return [
    renderHeading(["Post ", renderUserText(id)]),
    renderColumns(
      [createElement("section", { class: "card" }, post), renderRepliesCard(view, id)],
      [details, !statusMonitor.publicOnly && renderCard("Liked by", renderLikers(view, id))],
    ),
  ];
}

/**
 * @param {ViewContext} view
 * @param {string} id
 */
function renderRepliesCard(view, id) {
  const { sort = "best", cursor } = view.params;
  const thread = view.renderStreamed(
    buildApiPath`posts/${id}/replies` +
      buildQueryString({ sort, depth: THREAD_DEPTH, limit: REPLIES_PER_LEVEL, cursor }),
    ({ items, next }) => [
      items.length ? renderPostList(items, "thread") : renderEmptyState("No replies yet."),
      renderPager(next),
    ],
  );
  return renderCard(
    "Replies",
    createElement("div", { class: "thread" }, thread),
    renderTabs("sort", REPLY_SORT_LABELS, sort),
  );
}

/**
 * @param {ViewContext} view
 * @param {string} id
 */
function renderLikers(view, id) {
  return view.renderPolled(
    buildApiPath`posts/${id}/likes` + buildQueryString({ cursor: view.params.likes_cursor }),
    ({ items, next, total }) => [
      renderNote(formatCount(total, "like")),
      renderUserList(items.map((/** @type {{user: string}} */ like) => like.user)),
      renderPager(next, "likes_cursor"),
    ],
  );
}

/** @param {import("../components/post-list.js").Post} post */
function renderDetailCards(post) {
  const counts = renderDefinitionList([
    ["Up", formatInteger(post.up)],
    ["Down", formatInteger(post.down)],
    ["Score", formatInteger(post.score)],
    ["Time", post.time],
  ]);
  const links = renderDefinitionList(
    post.links.map((link) => [renderExternalLink(link.url), createElement("code", {}, link.short)]),
  );
  const data = renderDefinitionList(
    Object.entries(post.data ?? {}).map(([name, value]) => [
      renderUserText(name),
      renderUserText(typeof value === "string" ? value : JSON.stringify(value)),
    ]),
  );
  return [
    renderCard("Counts", counts),
    post.links.length > 0 && renderCard("Short links", links),
    post.data && renderCard("Data", data),
  ];
}
