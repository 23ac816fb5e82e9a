// A form that prompts for an API key, and stores it if the server accepts it.

import { apiKey } from "../core/api.js";
import { createElement, patchChildren } from "../core/dom.js";
import { statusMonitor } from "../core/status.js";

/**
 * @param {() => void} onAccepted
 * @param {string} initialError
 */
export function renderKeyForm(onAccepted, initialError) {
  // The input has no name, so even a native form submission cannot put the key in a URL.
  const input = createElement("input", {
    id: "key-text",
    type: "password",
    required: true,
    autocomplete: "off",
  });
  const errorMessage = createElement("p", { class: "error-message", role: "alert" }, initialError);
  const handleSubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const enteredKey = input.value.trim();
    // An API key is visible ASCII, as a header value requires. refresh() clears a rejected key.
    if (/^[!-~]+$/.test(enteredKey)) {
      apiKey.set(enteredKey);
      await statusMonitor.refresh();
      if (apiKey.get()) return onAccepted();
    }
    patchChildren(errorMessage, "That is not this server's key.");
    input.select();
  };
  return createElement(
    "form",
    { class: "card hero narrow", onsubmit: handleSubmit },
    createElement("h1", {}, "This needs a key"),
    createElement("p", {}, "Enter the server's read key. It is kept in this tab only."),
    createElement(
      "div",
      { class: "field" },
      createElement("label", { for: "key-text" }, "Key"),
      input,
      createElement("button", { class: "primary" }, "Unlock"),
    ),
    errorMessage,
  );
}
