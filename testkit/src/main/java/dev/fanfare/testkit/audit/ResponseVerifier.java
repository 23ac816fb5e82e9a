package dev.fanfare.testkit.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.model.ExpectedResponse;
import dev.fanfare.testkit.model.ExpectedResponse.PagedList;
import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import dev.fanfare.testkit.model.RequestTarget;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Fetches one response and throws if it differs from the expected one. A list is fetched both by
 * cursor and by page number.
 */
final class ResponseVerifier {
  private static final ObjectMapper JSON = EventJson.createMapper(2 * Limits.MAX_NESTING_DEPTH);

  private static final int DEFAULT_LIMIT = 25;
  private static final int MAX_LIMIT = 1_000;
  private static final int MAX_PAGE_DEPTH = 10_000;

  private static final class MismatchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MismatchException(RequestTarget route, String difference) {
      super("GET " + JsonDiff.abbreviate(route) + ": " + difference);
    }
  }

  private final ApiClient client;
  private final AtomicLong requestCount = new AtomicLong();

  ResponseVerifier(ApiClient client) {
    this.client = client;
  }

  long getRequestCount() {
    return requestCount.get();
  }

  static String describeFailure(ExpectedResponse expected, Throwable failure) {
    return String.valueOf(
        (failure instanceof MismatchException
                ? failure
                : new MismatchException(expected.route(), failure.toString()))
            .getMessage());
  }

  void verify(ExpectedResponse expected) {
    if (expected instanceof SingleObject single) {
      assertMatches(single.route(), "", single.body(), fetchJson(single.route(), 200));
    } else if (expected instanceof PagedList list) {
      verify(list);
    } else {
      fetchJson(expected.route(), 404);
    }
  }

  /**
   * Returns the published seed of a draw, or a placeholder that makes the lottery's own
   * verification fail.
   */
  String fetchPublishedSeed(String lottery, String drawId) {
    try {
      for (JsonNode draw : fetchJson(RequestTarget.of("lotteries", lottery), 200).path("draws")) {
        if (draw.path("id").asText().equals(drawId) && !draw.path("seed").asText().isEmpty()) {
          return draw.path("seed").asText();
        }
      }
      return "(no seed was published)";
    } catch (MismatchException unavailable) {
      return "(the lottery request failed)";
    }
  }

  private void verify(PagedList list) {
    // One to four pages, with boundaries that vary by request target.
    int routeHash = list.route().hashCode() & Integer.MAX_VALUE;
    int limit = Math.min(MAX_LIMIT, list.size() / (1 + routeHash % 4) + 1);
    RequestTarget route = list.route().withParameter("limit", limit);
    String cursor = null;
    int start = 0;
    do {
      cursor = verifyPage(list, route.withParameter("cursor", cursor), start, limit);
      start += limit;
    } while (cursor != null);

    int pageCount = Math.min(list.size(), MAX_PAGE_DEPTH) / limit;
    if (pageCount > 0) {
      int index = Math.min(1 + routeHash / 4 % pageCount, MAX_PAGE_DEPTH / limit - 1);
      verifyPage(list, route.withParameter("page", index + 1), index * limit, limit);
    }
    if (list.size() > DEFAULT_LIMIT) {
      verifyPage(list, list.route(), 0, DEFAULT_LIMIT);
    }
  }

  /**
   * Verifies the page that is expected to begin at index {@code start}, and returns its next
   * cursor.
   */
  private @Nullable String verifyPage(PagedList list, RequestTarget route, int start, int limit) {
    JsonNode page = fetchJson(route, 200);
    JsonNode items = page.path("items");
    int count = Math.max(0, Math.min(limit, list.size() - start));
    for (int i = 0; i < count; i++) {
      assertMatches(route, "item " + (start + i), list.itemAt().apply(start + i), items.path(i));
    }
    if (!items.isArray() || items.size() > count) {
      throw new MismatchException(
          route,
          "expected %d of %d items on this page, but the next item is %s"
              .formatted(count, list.size(), JsonDiff.abbreviate(items.path(count))));
    }
    assertMatches(route, "", list.extraFields(), page);
    String next = page.path("next").textValue();
    // A full last page may have a cursor that leads to an empty page.
    if (next == null ? start + count < list.size() : count < limit) {
      throw new MismatchException(
          route, "next is %s after %d of %d items".formatted(next, start + count, list.size()));
    }
    return next;
  }

  private static void assertMatches(
      RequestTarget route, String path, Object expected, JsonNode actual) {
    JsonDiff.findFirstDifference(path, JSON.valueToTree(expected), actual)
        .ifPresent(
            difference -> {
              throw new MismatchException(route, difference);
            });
  }

  private JsonNode fetchJson(RequestTarget route, int expectedStatus) {
    requestCount.incrementAndGet();
    ApiResponse response = client.tryGet(route.target());
    if (response.status() != expectedStatus) {
      throw new MismatchException(
          route,
          "status is %d, expected %d: %s"
              .formatted(response.status(), expectedStatus, JsonDiff.abbreviate(response.body())));
    }
    return response.parseJson();
  }
}
