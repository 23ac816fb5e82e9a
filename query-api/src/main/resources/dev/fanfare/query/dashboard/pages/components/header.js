// The header's status indicator, its pause and API key buttons, and the error banner.

import { apiKey } from "../core/api.js";
import { getElement, patchChildren } from "../core/dom.js";
import { formatSentence } from "../core/format.js";
import { addUpdateStateListener, isPaused, togglePause } from "../core/live-updates.js";
import { statusMonitor } from "../core/status.js";

/**
 * @param {() => void} promptForKey
 * @param {() => void} renderCurrentView
 */
export function initializeHeader(promptForKey, renderCurrentView) {
  getElement("#pause").addEventListener("click", togglePause);
  getElement("#key").addEventListener("click", async () => {
    if (!apiKey.get()) return promptForKey();
    apiKey.clear();
    await statusMonitor.refresh();
    renderCurrentView();
  });
  statusMonitor.addEventListener("change", updateHeader);
  addUpdateStateListener(updateHeader);
}

function updateHeader() {
  const [state, errorMessage] = describeStatus();
  patchChildren(getElement("#state"), state);
  getElement("#state").dataset.status = isPaused() ? "paused" : errorMessage ? "error" : "success";
  patchChildren(getElement("#error-banner"), errorMessage);
  getElement("#error-banner").hidden = !errorMessage;
  patchChildren(getElement("#pause"), isPaused() ? "Resume" : "Pause");
  patchChildren(getElement("#key"), apiKey.get() ? "Forget key" : "Enter key");
  getElement("#key").hidden = !apiKey.get() && !statusMonitor.publicOnly;
}

function describeStatus() {
  if (isPaused()) return ["Paused"];
  if (!statusMonitor.reachable) return ["Offline", "The status request failed. Retrying."];
  if (statusMonitor.details.ready) return ["Live"];
  return ["Not ready", formatSentence(statusMonitor.details.reason ?? "the pipeline is not ready")];
}
