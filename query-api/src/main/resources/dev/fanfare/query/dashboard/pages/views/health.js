// The health view: event rate, lag, rejections, settings and shards.

import { Chart } from "../components/chart.js";
import {
  renderCard,
  renderColumns,
  renderDefinitionList,
  renderEmptyState,
  renderHeading,
  renderNote,
  renderTable,
} from "../components/layout.js";
import { renderPipelineMetrics } from "../components/pipeline-metrics.js";
import { fetchJson } from "../core/api.js";
import { createElement, patchChildren } from "../core/dom.js";
import { formatInteger, formatNullableInteger, formatTimeOfDay } from "../core/format.js";
import { statusMonitor, sumCounts } from "../core/status.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */
/** @typedef {import("../core/status.js").StatusDetails} StatusDetails */

/** @type {Map<string, string> | undefined} */
let descriptionsByCode;

/** @param {ViewContext} view */
export function renderHealthView(view) {
  view.subscribeToStatus(() => statusMonitor.publicOnly && queueMicrotask(view.page.promptForKey));
  // The counts are shown without descriptions until this succeeds.
  loadCodeDescriptions().catch(() => {});
  const renderFromStatus = (
    /** @type {(details: StatusDetails) => import("../core/dom.js").Child} */ render,
  ) => {
    const node = createElement("div");
    view.subscribeToStatus(() => patchChildren(node, render(statusMonitor.details)));
    return node;
  };
  return [
    renderHeading("Health"),
    renderPipelineMetrics(view),
    renderColumns(
      renderCard("Events per second", renderHistoryChart(view, "events per second", "rate")),
      renderCard("Events behind", renderHistoryChart(view, "events behind", "lag")),
    ),
    renderColumns(
      [
        renderCard("Rejected by processors", renderFromStatus(renderProcessorRejections)),
        renderCard("Rejected over HTTP", renderFromStatus(renderHttpRejections)),
      ],
      renderCard("Settings", renderFromStatus(renderSettings)),
    ),
    renderCard("Shards", renderFromStatus(renderShardTable)),
  ];
}

/**
 * @param {ViewContext} view
 * @param {string} label
 * @param {"rate" | "lag"} metric
 */
function renderHistoryChart(view, label, metric) {
  const chart = new Chart(view.signal, {
    title: `Recent ${label}`,
    height: 160,
    formatX: formatTimeOfDay,
  });
  view.subscribeToStatus(() =>
    chart.draw(
      statusMonitor.history.map((sample) => sample.seconds),
      [{ label, values: statusMonitor.history.map((sample) => sample[metric]) }],
    ),
  );
  return chart.node;
}

/** Loads the description of each rejection code from the OpenAPI document, once. */
async function loadCodeDescriptions() {
  if (!descriptionsByCode) {
    /** @type {{const: string, description: string}[]} */
    const codes = (await fetchJson("openapi.json")).components.schemas.RefusalCode.oneOf;
    descriptionsByCode = new Map(codes.map((code) => [code.const, code.description]));
  }
}

/** @param {Record<string, number>} countsByCode */
function renderRejectionTable(countsByCode) {
  const counts = Object.entries(countsByCode).sort(([, a], [, b]) => b - a);
  const rows = counts.map(([code, count]) => [
    [
      createElement("code", {}, code),
      createElement("div", { class: "note" }, descriptionsByCode?.get(code)),
    ],
    formatInteger(count),
  ]);
  return rows.length
    ? renderTable(["Reason", "#Events"], rows)
    : renderEmptyState("No event has been rejected.");
}

/** @param {StatusDetails} details */
function renderProcessorRejections({ totals }) {
  if (!totals.refused) return renderEmptyState("The rejections are unknown.");
  return [
    renderRejectionTable(totals.refused),
    renderNote(
      "These reached Kafka, and ",
      createElement("code", {}, "fanfare rejects list"),
      " shows each.",
    ),
  ];
}

/** @param {StatusDetails} details */
function renderHttpRejections({ http }) {
  if (!http) return renderEmptyState("The rejections are unknown.");
  const failedWrites = Object.entries(http.failed_writes).map(([status, count]) => [
    `POST /v1/events: ${status}`,
    formatInteger(count),
  ]);
  return [
    (failedWrites.length === 0 || sumCounts(http.refused) > 0) &&
      renderRejectionTable(http.refused),
    failedWrites.length > 0 &&
      renderTable(["Failed request and its status", "#Requests"], failedWrites),
    renderNote(
      "Counted by this API server since it started. The response to the sender has the details.",
    ),
  ];
}

/** @param {StatusDetails} details */
function renderSettings({ settings }) {
  if (!settings) return renderEmptyState("The settings are unknown.");
  return renderDefinitionList(
    Object.entries(settings).map(([name, value]) => [
      createElement("code", {}, `--${name}`),
      value,
    ]),
  );
}

/** @param {StatusDetails} details */
function renderShardTable(details) {
  if (!details.shards) return renderEmptyState("The state of the shards is unknown.");
  const rows = details.shards.map(({ shard, ready, reason, processor, lag, totals }) => [
    shard,
    createElement("span", { "data-status": ready ? "success" : "error" }, ready ? "Ready" : reason),
    processor ?? "none",
    formatNullableInteger(lag.events),
    formatNullableInteger(totals.applied),
    formatNullableInteger(totals.rejected),
  ]);
  return renderTable(["Shard", "State", "Processor", "#Behind", "#Applied", "#Rejected"], rows);
}
