// A list of posts.

import { createElement } from "../core/dom.js";
import { formatCount, formatInteger, formatRelativeTime } from "../core/format.js";
import { buildRouteUrl, parseRoute } from "../core/routing.js";
import { renderExternalLink, renderUser, renderUserLink, renderUserText } from "./user-content.js";

/**
 * @typedef {object} Post
 * @property {string} id
 * @property {string} user
 * @property {string} time
 * @property {string | null} title
 * @property {string | null} content
 * @property {string | null} link
 * @property {string[]} groups
 * @property {Record<string, unknown> | null} [data]
 * @property {number} votes
 * @property {number} up
 * @property {number} down
 * @property {number} score
 * @property {number} likes
 * @property {string | null} reply_to
 * @property {string | null} repost_of
 * @property {number} replies
 * @property {number} reposts
 * @property {Post | null} [original]
 * @property {import("../core/api.js").Page<Post>} [children]
 * @property {string[]} mentions
 * @property {string[]} hashtags
 * @property {{url: string, short: string}[]} links
 */

const EXCERPT_PATTERN = /^[^]{280}(?=[^])/u;
const ENTITY_PATTERN =
  /(https?:\/\/[!-~]*[\w/=]|@[\p{L}\p{M}\p{N}_-]+(?:[.@][\p{L}\p{M}\p{N}_-]+)*|#[\p{L}\p{M}\p{N}_-]+)/iu;

/**
 * @param {Post[]} posts
 * @param {"brief" | "excerpt" | "thread" | "full"} detailLevel
 */
export const renderPostList = (posts, detailLevel = "excerpt") =>
  createElement(
    "ol",
    { class: "posts" },
    posts.map((post) => renderPostRow(post, detailLevel)),
  );

/**
 * @param {Post} post
 * @param {string} detailLevel
 * @returns {HTMLElement}
 */
function renderPostRow(post, detailLevel) {
  const truncateText = (/** @type {string} */ text) =>
    detailLevel === "full" || detailLevel === "thread"
      ? text
      : (text.match(EXCERPT_PATTERN)?.[0].concat("…") ?? text);
  const href = buildRouteUrl("posts", { post: post.id });
  const title = post.title || (detailLevel === "brief" && (post.content || post.id));
  const showsContent = detailLevel !== "brief";
  return createElement(
    "li",
    { "data-key": post.id },
    createElement(
      "div",
      { class: "votes" },
      createElement("b", {}, formatInteger(post.votes)),
      Math.abs(post.votes) === 1 ? "vote" : "votes",
    ),
    createElement(
      "div",
      { class: "post" },
      title &&
        createElement("h3", {}, createElement("a", { href }, renderUserText(truncateText(title)))),
      showsContent &&
        post.content &&
        createElement("p", { dir: "auto" }, linkifyEntities(truncateText(post.content), post)),
      showsContent &&
        post.link &&
        createElement("p", { class: "url" }, renderExternalLink(post.link)),
      showsContent && post.repost_of && renderOriginal(post),
      createElement(
        "div",
        { class: "meta" },
        renderUser(post.user),
        createElement(
          "a",
          { href },
          createElement(
            "time",
            { datetime: post.time, title: post.time },
            formatRelativeTime(post.time),
          ),
        ),
        post.likes > 0 && createElement("span", {}, formatCount(post.likes, "like")),
        renderRelations(post, detailLevel === "thread"),
        post.groups.map((group) =>
          createElement(
            "a",
            { class: "chip", href: buildRouteUrl("posts", { group }) },
            renderUserText(group),
          ),
        ),
      ),
    ),
    post.children && renderChildren(post.id, post.children),
  );
}

/**
 * Renders the post that `repost` shares. A repost that is itself an original has only its id.
 * @param {Post} repost
 */
function renderOriginal({ repost_of: originalId, original }) {
  return createElement(
    "div",
    { class: "original" },
    original
      ? renderPostList([original])
      : createElement(
          "p",
          { class: "note" },
          original === null
            ? "The shared post is missing, deleted or hidden."
            : createElement(
                "a",
                { href: buildRouteUrl("posts", { post: originalId }) },
                "Open the shared post",
              ),
        ),
  );
}

/**
 * Renders the nested replies of the post `parentId`, and a link to those that the page omits.
 * @param {string} parentId
 * @param {import("../core/api.js").Page<Post>} children
 */
function renderChildren(parentId, { items, next }) {
  if (items.length === 0 && !next) return null;
  const { sort } = parseRoute().params;
  return createElement(
    "div",
    { class: "replies" },
    renderPostList(items, "thread"),
    next &&
      createElement(
        "a",
        {
          class: "more-replies",
          href: buildRouteUrl("posts", { post: parentId, sort, cursor: next }),
        },
        "More replies",
      ),
  );
}

/**
 * Renders the links to the parent and the replies of `post`, and its repost count.
 * @param {Post} post
 * @param {boolean} isInThread true if the parent is shown above
 */
function renderRelations(post, isInThread) {
  const sort = isInThread ? parseRoute().params.sort : null;
  const renderThreadLink = (/** @type {string} */ id, /** @type {string} */ text) =>
    createElement(
      "a",
      { class: "thread-link", href: buildRouteUrl("posts", { post: id, sort }) },
      text,
    );
  return [
    post.repost_of && createElement("span", {}, "reposted"),
    post.reply_to && !isInThread && renderThreadLink(post.reply_to, "parent"),
    post.replies > 0 && renderThreadLink(post.id, formatCount(post.replies, "reply", "replies")),
    post.reposts > 0 && createElement("span", {}, formatCount(post.reposts, "repost")),
  ];
}

/**
 * Converts URLs, mentions and hashtags in `text` to links, if the server also extracted them from
 * `post`.
 * @param {string} text
 * @param {Post} post
 */
function linkifyEntities(text, post) {
  const urls = new Set(post.links.map((link) => link.url));
  const mentions = new Set(post.mentions);
  const hashtags = new Set(post.hashtags);
  return text.split(ENTITY_PATTERN).map((token) => {
    const name = token.slice(1);
    const tag = name.normalize("NFKC").replaceAll("İ", "i").toLowerCase();
    if (urls.has(token)) return renderExternalLink(token);
    if (token.startsWith("@") && mentions.has(name)) return renderUserLink(name, token);
    if (token.startsWith("#") && hashtags.has(tag))
      return createElement("a", { href: buildRouteUrl("posts", { tag }) }, token);
    return token;
  });
}
