// Controls live updates, which are enabled while the tab is visible and not paused.

const stateChanges = new EventTarget();
let paused = false;

document.addEventListener("visibilitychange", () =>
  stateChanges.dispatchEvent(new Event("change")),
);

export const isPaused = () => paused;

export const isUpdateEnabled = () => !paused && !document.hidden;

export function togglePause() {
  paused = !paused;
  stateChanges.dispatchEvent(new Event("change"));
}

/**
 * @param {() => void} listener
 * @param {AddEventListenerOptions} options
 */
export function addUpdateStateListener(listener, options = {}) {
  stateChanges.addEventListener("change", listener, options);
}

/**
 * Waits for `delayMillis`, then until updates are enabled.
 * @param {number} delayMillis
 */
export async function waitForNextPoll(delayMillis) {
  await new Promise((resolve) => setTimeout(resolve, delayMillis));
  while (!isUpdateEnabled())
    await new Promise((resolve) => addUpdateStateListener(() => resolve(null), { once: true }));
}
