// Restores the scroll position on Back and Forward. The browser's own restoration fails, because a
// view is empty until its requests complete.

import { getElement } from "./dom.js";

/** @type {Map<number, {scrollY: number, mainHeight: number}>} */
const positionsByEntryId = new Map();
history.scrollRestoration = "manual";
let currentEntryId = getOrCreateEntryId();

function getOrCreateEntryId() {
  if (history.state === null) history.replaceState(Math.random(), "");
  return /** @type {number} */ (history.state);
}

/**
 * Saves the position of the history entry that was left, calls `render`, and scrolls to the saved
 * position of the current entry, or to the top.
 * @param {() => void} render
 */
export function renderWithScrollRestoration(render) {
  const main = getElement("main");
  positionsByEntryId.set(currentEntryId, { scrollY, mainHeight: main.offsetHeight });
  currentEntryId = getOrCreateEntryId();
  const position = positionsByEntryId.get(currentEntryId);
  main.style.minHeight = position?.scrollY ? `${position.mainHeight}px` : "";
  scrollTo(0, 0);
  render();
  if (position) scrollTo(0, position.scrollY);
}
