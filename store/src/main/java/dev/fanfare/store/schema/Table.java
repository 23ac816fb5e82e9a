package dev.fanfare.store.schema;

import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A key family with one map from members to values per entity id: a Redis hash, or a sorted set of
 * scores.
 */
public final class Table<V> implements KeyFamily {
  private final String name;
  private final Codec<V> codec;
  private final boolean sorted;
  private final boolean cached;
  private final List<SortedIndex<V>> indexes;
  private final @Nullable SumIndex<V> sumIndex;
  private final @Nullable ToIntFunction<V> sizeEstimator;

  private Table(
      String name,
      Codec<V> codec,
      boolean sorted,
      boolean cached,
      List<SortedIndex<V>> indexes,
      @Nullable SumIndex<V> sumIndex,
      @Nullable ToIntFunction<V> sizeEstimator) {
    this.name = name;
    this.codec = codec;
    this.sorted = sorted;
    this.cached = cached;
    this.indexes = indexes;
    this.sumIndex = sumIndex;
    this.sizeEstimator = sizeEstimator;
  }

  public static <V> Table<V> hash(String name, Codec<V> codec) {
    return new Table<>(name, codec, false, false, List.of(), null, null);
  }

  public static Table<Long> sortedSet(String name) {
    return new Table<>(name, Codec.SCORE, true, false, List.of(), null, null);
  }

  /**
   * Returns a copy whose values stay on the heap between commits. Use it for values that are read
   * repeatedly.
   */
  public Table<V> withCaching() {
    return new Table<>(name, codec, sorted, true, indexes, sumIndex, sizeEstimator);
  }

  /** Returns a copy with indexes that each commit derives from the changed values. */
  public Table<V> withIndexes(List<SortedIndex<V>> newIndexes) {
    return new Table<>(name, codec, sorted, cached, newIndexes, sumIndex, sizeEstimator);
  }

  /** Returns a copy with sums that each commit derives from the changed values. */
  public Table<V> withSumIndex(SumIndex<V> newSumIndex) {
    return new Table<>(name, codec, sorted, cached, indexes, newSumIndex, sizeEstimator);
  }

  /**
   * Returns a copy of this hash whose values may exceed a few kilobytes, so that loads and commits
   * are bounded by their size in bytes.
   */
  public Table<V> withLargeValues(ToIntFunction<V> newSizeEstimator) {
    return new Table<>(name, codec, sorted, cached, indexes, sumIndex, newSizeEstimator);
  }

  @Override
  public String name() {
    return name;
  }

  public Codec<V> getCodec() {
    return codec;
  }

  public boolean isSorted() {
    return sorted;
  }

  public boolean isCached() {
    return cached;
  }

  public List<SortedIndex<V>> getIndexes() {
    return indexes;
  }

  public @Nullable SumIndex<V> getSumIndex() {
    return sumIndex;
  }

  /** Returns true if a commit needs the stored value of each changed member. */
  public boolean isIndexed() {
    return !indexes.isEmpty() || sumIndex != null;
  }

  public boolean hasLargeValues() {
    return sizeEstimator != null;
  }

  /**
   * Returns the approximate size of {@code value} in bytes, or 0 if the table's values are small.
   */
  public int estimateLargeValueBytes(@Nullable V value) {
    return sizeEstimator == null || value == null ? 0 : sizeEstimator.applyAsInt(value);
  }
}
