// The empty state of a view: a curl command that sends example events.

import { apiKey } from "../core/api.js";
import { createElement, patchChildren } from "../core/dom.js";
import { statusMonitor } from "../core/status.js";

export const EXAMPLE_EVENTS = {
  post: { type: "post", user: "ana", title: "Hello, Fanfare", content: "My first post #hello" },
  click: { type: "click", topic: "coffee" },
  count: { type: "count", counter: "page-views" },
  score: { type: "score", leaderboard: "quiz", user: "ana", value: 42 },
  cartAdd: { type: "cart.add", user: "ana", item: "tent" },
  enter: { type: "lottery.enter", lottery: "raffle", user: "ana" },
  draw: { type: "lottery.draw", lottery: "raffle", id: "first" },
};

/**
 * @param {string} introText
 * @param {object[]} events
 */
export function renderCurlExample(introText, ...events) {
  const url = new URL("v1/events?wait=true", location.href);
  url.username = url.password = "";
  const authorizationOption =
    apiKey.get() || statusMonitor.publicOnly
      ? ' -H "Authorization: Bearer $FANFARE_WRITE_KEY"'
      : "";
  const json = events.map((event) => JSON.stringify(event)).join(",\n  ");
  const body = events.length > 1 ? `[\n  ${json}]` : json;
  const code = createElement(
    "code",
    {},
    `curl '${url.href.replaceAll("'", "%27")}'${authorizationOption} -d '${body}'`,
  );
  const copyCommand = async () => {
    getSelection()?.selectAllChildren(code);
    // navigator.clipboard exists only in secure contexts: HTTPS and loopback.
    const copied = await navigator.clipboard?.writeText(`${code.textContent}`).then(
      () => true,
      () => false,
    );
    patchChildren(button, copied ? "Copied" : "Selected");
  };
  const button = createElement("button", { onclick: copyCommand }, "Copy");
  return createElement(
    "div",
    { class: "curl-example", "data-key": "curl-example" },
    createElement("p", {}, introText),
    createElement("div", { class: "command" }, createElement("pre", {}, code), button),
  );
}
