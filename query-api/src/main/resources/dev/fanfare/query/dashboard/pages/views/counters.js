// The counters view: a paginated list of all counters.

import { renderCsvButton, renderPager } from "../components/controls.js";
import { renderCounterList } from "../components/counter-list.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import { renderCard, renderHeading } from "../components/layout.js";
import { buildApiPath } from "../core/api.js";
import { buildQueryString } from "../core/routing.js";

/** @param {import("../core/view-context.js").ViewContext} view */
export function renderCountersView(view) {
  const list = view.renderPolled(
    buildApiPath`counters` + buildQueryString({ limit: 100, cursor: view.params.cursor }),
    ({ items, next }) => [
      items.length
        ? renderCounterList(items)
        : renderCurlExample("No counters yet. This starts one:", EXAMPLE_EVENTS.count),
      renderPager(next),
    ],
  );
  return [
    renderHeading("Counters"),
    renderCard("Exact sums", list, renderCsvButton(buildApiPath`counters`, {}, "counters")),
  ];
}
