package dev.fanfare.query.routes;

import dev.fanfare.features.boards.BucketRange;
import dev.fanfare.features.boards.BucketUnit;
import dev.fanfare.features.query.FeatureQueries;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.RequestParameters;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The validated {@code date} and {@code days}, or {@code hour} and {@code hours}, of a board route.
 *
 * @param lastIndex computes the last bucket from the namespace's zone; null for the current one
 */
record RangeParameters(
    BucketUnit unit, @Nullable Function<ZoneId, Long> lastIndex, int bucketCount) {
  /** Parses a range of either unit, or throws a 400 {@link ProblemException}. */
  static RangeParameters from(RequestParameters parameters) {
    RangeParameters days = fromDays(parameters);
    Function<ZoneId, Instant> hour = parameters.getTime("hour");
    int hourCount = parseBucketCount(parameters, BucketUnit.HOUR);
    if (hour == null && !parameters.has("hours")) {
      return days;
    }
    if (parameters.has("date") || parameters.has("days")) {
      throw ProblemException.invalidParameter(
          hour == null ? "hours" : "hour",
          "cannot be combined with \"" + (parameters.has("date") ? "date" : "days") + "\"");
    }
    return new RangeParameters(
        BucketUnit.HOUR,
        hour == null ? null : hour.andThen(time -> BucketUnit.toEpochHour(time.toEpochMilli())),
        hourCount);
  }

  static RangeParameters fromDays(RequestParameters parameters) {
    LocalDate date = parameters.getDate("date");
    return new RangeParameters(
        BucketUnit.DAY,
        date == null ? null : zone -> date.toEpochDay(),
        parseBucketCount(parameters, BucketUnit.DAY));
  }

  private static int parseBucketCount(RequestParameters parameters, BucketUnit unit) {
    return parameters.getInt(unit.getCountLabel(), 1, 1, unit.getMaxBucketCount());
  }

  /**
   * Returns what identifies this range in a cursor's list id. The cursor carries the last bucket.
   */
  String getListIdentity() {
    return bucketCount + (unit == BucketUnit.HOUR ? "h" : "");
  }

  /** Returns a copy that ends with the bucket of the cursor, if {@code pagination} has one. */
  RangeParameters withCursor(Pagination pagination) {
    Long cursorIndex = pagination.getCursorBucketIndex();
    return cursorIndex == null ? this : new RangeParameters(unit, zone -> cursorIndex, bucketCount);
  }

  BucketRange resolveRange(FeatureQueries queries) {
    ZoneId zone = queries.reader().getSettings().getZone();
    return queries
        .boards()
        .resolveRange(unit, lastIndex == null ? null : lastIndex.apply(zone), bucketCount);
  }
}
