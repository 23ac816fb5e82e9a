// The context of the displayed view: its route parameters, and the requests that update it until it
// is closed.

import { ApiError, fetchJson, streamPages } from "./api.js";
import { createElement, patchChildren } from "./dom.js";
import { formatSentence } from "./format.js";
import { addUpdateStateListener, isUpdateEnabled, waitForNextPoll } from "./live-updates.js";
import { parseRoute } from "./routing.js";
import { statusMonitor } from "./status.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {(response: any) => Child} RenderFunction */

const POLL_INTERVAL_MILLIS = 1500;

export class ViewContext {
  #abortController = new AbortController();

  /**
   * @param {Record<string, string | undefined>} params
   * @param {{renderCurrentView: () => void, promptForKey: () => void, restoreFocus: () => void}} page
   */
  constructor(params, page) {
    this.params = params;
    this.page = page;
    this.signal = this.#abortController.signal;
  }

  close() {
    this.#abortController.abort();
  }

  /** Returns a context for the current route, which is closed no later than this one. */
  createChild() {
    const child = new ViewContext(parseRoute().params, this.page);
    this.signal.addEventListener("abort", () => child.close(), { signal: child.signal });
    return child;
  }

  /**
   * Returns an element that polls `source`, an API path or a function, and renders each result.
   * @param {string | (() => Promise<unknown>)} source
   * @param {RenderFunction} render
   */
  renderPolled(source, render) {
    return this.#createLiveElement(render, async (showResponse) =>
      showResponse(await (typeof source === "string" ? fetchJson(source) : source())),
    );
  }

  /**
   * Returns an element that renders each page of the event stream at `path`. Use at most one per
   * view: a browser allows six connections per server across all tabs. For the same reason, a
   * hidden tab closes its stream.
   * @param {string} path
   * @param {RenderFunction} render
   * @param {(page: any) => Promise<unknown>} enrichPage adds data from other routes to a page
   */
  renderStreamed(path, render, enrichPage = async (page) => page) {
    if (this.params.cursor)
      return this.renderPolled(() => fetchJson(path).then(enrichPage), render);
    return this.#createLiveElement(render, async (showResponse) => {
      const streamController = new AbortController();
      const signal = AbortSignal.any([this.signal, streamController.signal]);
      addUpdateStateListener(() => isUpdateEnabled() || streamController.abort(), { signal });
      try {
        for await (const page of streamPages(path, signal)) {
          showResponse(await enrichPage(page));
          if (!isUpdateEnabled()) break;
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        streamController.abort();
      }
    });
  }

  /**
   * Returns an element whose structure depends on the result of `fetchData`, such as a board's last
   * date. `render` is called once; if the polled result changes, the view is recreated.
   * @template Layout
   * @param {() => Promise<Layout>} fetchData
   * @param {(layout: Layout) => Child} render
   */
  renderLayout(fetchData, render) {
    /** @type {{json: string, node: HTMLElement} | undefined} */
    let rendered;
    return this.renderPolled(fetchData, (layout) => {
      const json = JSON.stringify(layout);
      rendered ??= { json, node: createElement("div", { class: "stack" }, render(layout)) };
      if (json !== rendered.json) this.page.renderCurrentView();
      return rendered.node;
    });
  }

  /**
   * Calls `listener` immediately and after each status poll.
   * @param {() => void} listener
   */
  subscribeToStatus(listener) {
    statusMonitor.addEventListener("change", listener, { signal: this.signal });
    listener();
  }

  /**
   * @param {RenderFunction} render
   * @param {(showResponse: (response: unknown) => void) => Promise<void>} fetchData
   */
  #createLiveElement(render, fetchData) {
    const target = createElement("div", { class: "live", "aria-busy": "true" });
    const showResponse = (/** @type {unknown} */ response) => {
      if (this.signal.aborted) return;
      patchChildren(target, render(response));
      target.ariaBusy = null;
      target.dataset.state = "current";
    };
    (async () => {
      while (!this.signal.aborted) {
        await fetchData(showResponse).catch(
          (error) => this.signal.aborted || this.#handleError(target, error),
        );
        await waitForNextPoll(POLL_INTERVAL_MILLIS);
      }
    })();
    return target;
  }

  /**
   * Shows `error` in `target`. After a retriable error, existing content is retained and marked
   * stale.
   * @param {HTMLElement} target
   * @param {unknown} error
   */
  #handleError(target, error) {
    const apiError = error instanceof ApiError ? error : null;
    if (!apiError) console.error(error);
    const isRetriable = !apiError || apiError.status >= 500 || apiError.status === 429;
    target.ariaBusy = null;
    if (apiError?.status === 401) {
      this.page.promptForKey();
    } else if (isRetriable && target.dataset.state) {
      target.dataset.state = "stale";
    } else {
      delete target.dataset.state;
      const message = formatSentence(apiError?.message ?? "the server is not responding");
      patchChildren(target, createElement("p", { class: "empty", "data-key": "error" }, message));
    }
  }
}
