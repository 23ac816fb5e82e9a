// Renders the API reference with Swagger UI.

import { indentJson } from "./core/json.js";

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
const applyColorScheme = () =>
  document.documentElement.classList.toggle("dark-mode", darkSchemeQuery.matches);
darkSchemeQuery.addEventListener("change", applyColorScheme);
applyColorScheme();

/**
 * Wraps Swagger UI's response body component, which rounds 64-bit integers when it indents JSON.
 * @param {unknown} ResponseBody
 * @param {any} system
 */
const wrapResponseBody =
  (ResponseBody, { React, getComponent }) =>
  (/** @type {any} */ props) =>
    /^application\/(problem\+)?json/.test(props.contentType) &&
    typeof props.content === "string" &&
    props.content
      ? React.createElement(
          "div",
          null,
          React.createElement("h5", null, "Response body"),
          React.createElement(
            getComponent("HighlightCode", true),
            { language: "json", downloadable: true, fileName: "response.json", canCopy: true },
            indentJson(props.content),
          ),
        )
      : React.createElement(ResponseBody, props);

Reflect.get(
  window,
  "SwaggerUIBundle",
)({
  url: "openapi.json",
  domNode: document.querySelector("main"),
  plugins: [() => ({ wrapComponents: { responseBody: wrapResponseBody } })],
  deepLinking: true,
  tryItOutEnabled: true,
  displayRequestDuration: true,
  // By default, Swagger UI sends the document's URL to an external validator.
  validatorUrl: null,
});
