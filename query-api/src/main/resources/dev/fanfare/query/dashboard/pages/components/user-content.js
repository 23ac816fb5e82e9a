// Renders user-provided text, user names and URLs. <bdi> prevents right-to-left text from
// reordering the surrounding content.

import { createElement } from "../core/dom.js";
import { buildRouteUrl } from "../core/routing.js";

const HUE_COUNT = 360;

/** @param {string} text */
export const renderUserText = (text) => createElement("bdi", {}, text);

/**
 * @param {string} user
 * @param {string} label
 */
export const renderUserLink = (user, label = user) =>
  createElement("a", { href: buildRouteUrl("users", { user }) }, renderUserText(label));

/**
 * Renders the first character of `user`, in a color derived from a hash of the name.
 * @param {string} user
 */
export function renderAvatar(user) {
  const characters = [...user];
  const hue = characters.reduce(
    (hash, character) => (hash * 31 + (character.codePointAt(0) ?? 0)) % HUE_COUNT,
    0,
  );
  return createElement("span", {
    class: "avatar",
    style: `--hue: ${hue}`,
    "aria-hidden": "true",
    "data-initial": characters[0],
  });
}

/** @param {string} user */
export const renderUser = (user) =>
  createElement("span", { class: "user" }, renderAvatar(user), renderUserLink(user));

/**
 * Renders a warning if `name` starts or ends with white space, which is invisible but significant.
 * @param {string} name
 */
export function renderWhiteSpaceWarning(name) {
  const user = name.trim();
  return (
    user !== name &&
    createElement(
      "p",
      { class: "error-message" },
      "This name starts or ends with white space, so it is not the same user as ",
      renderUserLink(user, `“${user}”`),
      ".",
    )
  );
}

/** @param {string[]} users */
export const renderUserList = (users) =>
  createElement(
    "ul",
    { class: "user-list" },
    users.map((user) => createElement("li", { "data-key": user }, renderUser(user))),
  );

/**
 * Renders `url` as a link if its scheme is http or https, otherwise as plain text.
 * @param {string} url
 */
export function renderExternalLink(url) {
  if (!/^https?:\/\//i.test(url)) return renderUserText(url);
  return createElement(
    "a",
    { href: url, target: "_blank", rel: "noopener noreferrer nofollow ugc" },
    renderUserText(url),
  );
}
