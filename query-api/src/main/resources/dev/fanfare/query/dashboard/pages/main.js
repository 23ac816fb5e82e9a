// The dashboard's entry point. Renders the view that the URL fragment selects.

import { initializeHeader } from "./components/header.js";
import { renderKeyForm } from "./components/key-form.js";
import { renderHeading } from "./components/layout.js";
import { apiKey } from "./core/api.js";
import { createElement, getElement } from "./core/dom.js";
import { parseRoute } from "./core/routing.js";
import { renderWithScrollRestoration } from "./core/scroll.js";
import { pollStatus, statusMonitor } from "./core/status.js";
import { ViewContext } from "./core/view-context.js";
import { renderBoardsView } from "./views/boards.js";
import { renderCartsView } from "./views/carts.js";
import { renderCountersView } from "./views/counters.js";
import { renderHealthView } from "./views/health.js";
import { renderLeaderboardsView } from "./views/leaderboards.js";
import { renderLotteriesView } from "./views/lotteries.js";
import { renderOverviewView } from "./views/overview.js";
import { renderPostsView } from "./views/posts.js";
import { renderUsersView } from "./views/users.js";

const VIEWS = new Map(
  Object.entries({
    "": renderOverviewView,
    posts: renderPostsView,
    boards: renderBoardsView,
    leaderboards: renderLeaderboardsView,
    users: renderUsersView,
    carts: renderCartsView,
    counters: renderCountersView,
    lotteries: renderLotteriesView,
    health: renderHealthView,
  }),
);
const main = getElement("main");

/** @type {ViewContext | undefined} */
let currentView;
/** @type {string | undefined} */
let focusedId;
let viewHadKey = false;

function renderCurrentView() {
  const { name, params } = parseRoute();
  currentView?.close();
  viewHadKey = apiKey.get() !== null;
  currentView = new ViewContext(params, { renderCurrentView, promptForKey, restoreFocus });
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  replaceMainContent((VIEWS.get(name) ?? renderNotFoundView)(currentView));
}

function renderNotFoundView() {
  return [
    renderHeading("No such view"),
    createElement("p", {}, createElement("a", { href: "#/" }, "Go to the overview")),
  ];
}

function promptForKey() {
  currentView?.close();
  if (!document.getElementById("key-text")) {
    replaceMainContent([
      renderKeyForm(
        renderCurrentView,
        viewHadKey ? "The server no longer accepts this tab's key." : "",
      ),
    ]);
  }
  getElement("#key-text").focus();
}

/** @param {import("./core/dom.js").Child} content */
function replaceMainContent(content) {
  const hadFocus = main.contains(document.activeElement);
  focusedId = hadFocus ? document.activeElement?.id : undefined;
  main.replaceChildren(createElement("div", { class: "stack" }, content));
  document.title = `${main.querySelector("h1")?.textContent} · Fanfare`;
  if (hadFocus) main.focus({ preventScroll: true });
  restoreFocus();
}

/** Restores focus to a re-rendered control, unless the user has focused another element. */
function restoreFocus() {
  if (focusedId && document.activeElement === main) document.getElementById(focusedId)?.focus();
}

getElement("#skip").addEventListener("click", () => main.focus());
initializeHeader(promptForKey, renderCurrentView);
await statusMonitor.refresh();
pollStatus();
addEventListener("hashchange", () => renderWithScrollRestoration(renderCurrentView));
statusMonitor.addEventListener("keyrejected", promptForKey);
renderCurrentView();
