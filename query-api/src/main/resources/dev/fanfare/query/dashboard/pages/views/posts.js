// The posts view: a ranking of posts, filtered by group, tag and time.

import {
  renderCsvButton,
  renderFilterForm,
  renderPager,
  renderTabs,
} from "../components/controls.js";
import { EXAMPLE_EVENTS, renderCurlExample } from "../components/curl-example.js";
import { renderCard, renderEmptyState, renderHeading } from "../components/layout.js";
import { renderPostList } from "../components/post-list.js";
import { renderUserText } from "../components/user-content.js";
import { buildApiPath } from "../core/api.js";
import { createElement } from "../core/dom.js";
import { computePeriodStart } from "../core/periods.js";
import { buildQueryString, buildRouteUrl } from "../core/routing.js";
import { renderPostView } from "./post.js";

/** @typedef {import("../core/view-context.js").ViewContext} ViewContext */

const SORT_TAB_LABELS = { score: "Score", new: "New", top: "Top", likes: "Liked" };
const SORT_DESCRIPTIONS = new Map(
  Object.entries({
    score: "By time and votes",
    new: "Newest first",
    top: "Most votes first",
    likes: "Most likes first",
  }),
);
const PERIOD_LABELS = { all: "All time", day: "24 hours", week: "7 days", month: "30 days" };
const FILTER_FIELDS = [
  { param: "group", label: "Group" },
  { param: "tag", label: "Tag" },
  { param: "since", label: "Since", type: "date" },
  { param: "until", label: "Before", type: "date" },
];

/** @param {ViewContext} view */
export function renderPostsView(view) {
  const { post, sort = "score", group, tag, period, until, cursor } = view.params;
  if (post) return renderPostView(view, post);
  const filters = { group, tag, since: view.params.since ?? computePeriodStart(period), until };
  const isFiltered = Object.values(filters).some(Boolean);
  const renderNoResults = () =>
    isFiltered || cursor || sort === "likes"
      ? renderEmptyState(
          "No posts match. ",
          isFiltered &&
            createElement("a", { href: buildRouteUrl("posts", { sort }) }, "Clear the filters"),
        )
      : renderCurlExample("No posts yet. This makes one:", EXAMPLE_EVENTS.post);
  const list = view.renderStreamed(
    buildApiPath`posts` + buildQueryString({ sort, ...filters, cursor }),
    ({ items, next }) => [
      items.length ? renderPostList(items) : renderNoResults(),
      renderPager(next),
    ],
  );
  const selectedPeriod = view.params.since || until ? null : (period ?? "all");
  return [
    renderHeading(
      [
        "Posts",
        group && [" in ", renderUserText(group)],
        tag && [" tagged ", renderUserText(`#${tag}`)],
      ],
      renderTabs("period", PERIOD_LABELS, selectedPeriod, { since: null, until: null }),
      renderTabs("sort", SORT_TAB_LABELS, sort),
    ),
    renderFilterForm(FILTER_FIELDS, "Filter", (values) => ({
      ...values,
      tag: values.tag.replace(/^#/, ""),
      period: values.since || values.until ? null : period,
    })),
    renderCard(
      SORT_DESCRIPTIONS.get(sort) ?? "Posts",
      list,
      renderCsvButton(buildApiPath`posts`, { sort, ...filters }, "posts"),
    ),
  ];
}
