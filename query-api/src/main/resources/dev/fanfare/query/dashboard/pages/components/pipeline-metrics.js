// The pipeline's summary metrics: event rate, lag, and applied and rejected counts.

import { createElement, patchChildren } from "../core/dom.js";
import { formatCount, formatInteger, UNKNOWN } from "../core/format.js";
import { statusMonitor, sumCounts } from "../core/status.js";
import { renderMetricTiles } from "./layout.js";

/** @param {import("../core/view-context.js").ViewContext} view */
export function renderPipelineMetrics(view) {
  const node = createElement("div", { class: "live" });
  view.subscribeToStatus(() =>
    patchChildren(node, !statusMonitor.publicOnly && renderStatusTiles(statusMonitor.details)),
  );
  return node;
}

/** @param {import("../core/status.js").StatusDetails} details */
function renderStatusTiles({ ready, totals, lag, shards, http }) {
  const rate = statusMonitor.history.at(-1)?.rate;
  const readyShardCount = shards?.filter((shard) => shard.ready).length;
  return renderMetricTiles([
    {
      label: "Events per second",
      value:
        totals.applied === null ? UNKNOWN : rate == null ? "–" : formatInteger(Math.ceil(rate)),
      note: shards
        ? `${readyShardCount} of ${formatCount(shards.length, "shard")} ready`
        : "the state of the shards is unknown",
      isError: !ready,
    },
    lag.events === null
      ? { label: "Lag", value: UNKNOWN, note: "the backlog is not being measured" }
      : {
          label: "Lag",
          value: `${lag.seconds.toFixed(lag.seconds < 10 ? 2 : 0)} s`,
          note: `${formatCount(lag.events, "event")} behind`,
        },
    ...(totals.applied === null
      ? ["Applied", "Rejected"].map((label) => ({ label, value: UNKNOWN }))
      : describeTotals(totals, http)),
  ]);
}

/**
 * @param {import("../core/status.js").KnownTotals} totals
 * @param {import("../core/status.js").HttpCounts | undefined} http
 */
function describeTotals(totals, http) {
  const httpRejectionCount = sumCounts(http?.refused ?? {});
  const failedWriteCount = sumCounts(http?.failed_writes ?? {});
  const rejectionSummary = [
    totals.rejected && `${formatInteger(totals.rejected)} by processors`,
    httpRejectionCount && `${formatInteger(httpRejectionCount)} over HTTP`,
    failedWriteCount && formatCount(failedWriteCount, "failed request"),
  ]
    .filter(Boolean)
    .join(", ");
  return [
    {
      label: "Applied",
      value: formatInteger(totals.applied),
      note: `${formatCount(totals.duplicates, "duplicate")}, ${formatInteger(totals.waiting)} waiting`,
    },
    {
      label: "Rejected",
      value: formatInteger(totals.rejected + httpRejectionCount),
      note: rejectionSummary
        ? createElement("a", { href: "#/health" }, rejectionSummary)
        : "nothing so far",
    },
  ];
}
