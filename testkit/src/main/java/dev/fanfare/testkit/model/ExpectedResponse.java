package dev.fanfare.testkit.model;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The expected response to a GET. Values are maps, lists and records that serialize to JSON. */
public sealed interface ExpectedResponse {
  RequestTarget route();

  /** Status 200 with one JSON object. */
  record SingleObject(RequestTarget route, Object body) implements ExpectedResponse {}

  /** Status 404. */
  record NotFound(RequestTarget route) implements ExpectedResponse {}

  /**
   * A paginated list.
   *
   * @param itemAt creates the item at an index on demand, so that a long list is never materialized
   *     as JSON
   * @param extraFields the fields that every page has in addition to its items
   */
  record PagedList(
      RequestTarget route, int size, IntFunction<Object> itemAt, Map<String, ?> extraFields)
      implements ExpectedResponse {
    static <T> PagedList of(RequestTarget route, List<T> items, Function<T, Object> toJson) {
      return new PagedList(route, items.size(), index -> toJson.apply(items.get(index)), Map.of());
    }

    PagedList withExtraFields(Map<String, ?> fields) {
      return new PagedList(route, size, itemAt, fields);
    }
  }
}
