package dev.fanfare.features.boards;

/**
 * One day or hour of one board. Rules need its two string forms for every click, so it computes
 * them once.
 *
 * @param field the bucket's field in {@link BucketUnit#getStatesTable}
 * @param entityId names the bucket's key in {@link BucketUnit#getCountsTable}
 */
public record BoardBucket(
    BucketUnit unit, String board, long index, String field, String entityId) {
  public static BoardBucket of(BucketUnit unit, String board, long index) {
    return new BoardBucket(unit, board, index, Long.toString(index), index + ":" + board);
  }

  public static BoardBucket ofDay(String board, long epochDay) {
    return of(BucketUnit.DAY, board, epochDay);
  }

  public static BoardBucket fromEntityId(BucketUnit unit, String entityId) {
    int colon = entityId.indexOf(':');
    return of(unit, entityId.substring(colon + 1), Long.parseLong(entityId, 0, colon, 10));
  }
}
