package dev.fanfare.query.routes;

import dev.fanfare.features.boards.BoardQuery;
import dev.fanfare.features.boards.BucketUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** Builds the JSON fields that the HTTP API and {@code fanfare top --json} share for a board. */
public final class BoardJson {
  private BoardJson() {}

  /**
   * Returns {@code date} and {@code days} or {@code hour} and {@code hours}, then {@code zone} and
   * {@code expired}.
   */
  public static Map<String, Object> describeRange(BoardQuery.CoveredRange covered) {
    BucketUnit unit = covered.range().unit();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put(unit.getBucketLabel(), unit.formatIndex(covered.range().lastIndex()));
    fields.put(unit.getCountLabel(), covered.range().bucketCount());
    fields.put("zone", covered.zone().getId());
    fields.put("expired", covered.expired().stream().map(unit::formatIndex).toList());
    return fields;
  }
}
