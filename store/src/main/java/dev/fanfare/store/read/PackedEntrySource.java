package dev.fanfare.store.read;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.PackedEntryCursor;
import dev.fanfare.store.schema.PackedTable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One entity's entries of a {@link PackedTable}, highest score first, for a single query. It keeps
 * the buckets as they were read, and scans them for each fetch, so the heap holds no object per
 * entry.
 */
public final class PackedEntrySource<V> implements SortedSource {
  private record DecodedEntry<T>(ScoredMember position, T value) {}

  private final List<byte[]> buckets;
  private final Codec<V> codec;
  private final Function<V, @Nullable Long> scorer;
  private final Executor executor;
  private final Map<String, V> fetchedValues = new HashMap<>();

  /** Per bucket: the offset of the last entry of each of the entity's members. */
  private final List<BitSet> currentOffsets;

  PackedEntrySource(
      List<byte[]> buckets,
      String entityId,
      Codec<V> codec,
      Function<V, @Nullable Long> scorer,
      Executor executor) {
    this.buckets = buckets;
    this.codec = codec;
    this.scorer = scorer;
    this.executor = executor;
    byte[] encodedId = Codec.TEXT.encode(entityId);
    currentOffsets = buckets.stream().map(bucket -> findCurrentOffsets(bucket, encodedId)).toList();
  }

  private static BitSet findCurrentOffsets(byte[] bucket, byte[] entityId) {
    BitSet offsets = PackedEntryCursor.findCurrentOffsets(bucket, bucket.length);
    for (PackedEntryCursor entry = new PackedEntryCursor(bucket, bucket.length); entry.next(); ) {
      if (!entry.hasEntityId(entityId)) {
        offsets.clear(entry.getEntryOffset());
      }
    }
    return offsets;
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    return CompletableFuture.supplyAsync(() -> selectAfter(position, count), executor);
  }

  private List<ScoredMember> selectAfter(@Nullable ScoredMember position, int count) {
    PriorityQueue<DecodedEntry<V>> lowestFirst =
        new PriorityQueue<>(
            Comparator.comparing(DecodedEntry::position, ScoredMember.HIGHEST_FIRST.reversed()));
    for (int i = 0; i < buckets.size(); i++) {
      byte[] bucket = buckets.get(i);
      for (PackedEntryCursor entry = new PackedEntryCursor(bucket, bucket.length); entry.next(); ) {
        DecodedEntry<V> decoded =
            currentOffsets.get(i).get(entry.getEntryOffset()) ? decodeEntry(entry) : null;
        if (decoded != null
            && (position == null
                || ScoredMember.HIGHEST_FIRST.compare(decoded.position(), position) > 0)) {
          lowestFirst.add(decoded);
          if (lowestFirst.size() > count) {
            lowestFirst.remove();
          }
        }
      }
    }
    lowestFirst.forEach(entry -> fetchedValues.put(entry.position().member(), entry.value()));
    return lowestFirst.stream()
        .map(DecodedEntry::position)
        .sorted(ScoredMember.HIGHEST_FIRST)
        .toList();
  }

  private @Nullable DecodedEntry<V> decodeEntry(PackedEntryCursor entry) {
    V value = codec.decode(entry.getValue());
    Long score = scorer.apply(value);
    return score == null
        ? null
        : new DecodedEntry<>(new ScoredMember(score, entry.getMember()), value);
  }

  /** Returns the value of {@code entry}, which {@link #fetchAfter} must have returned. */
  public V getValue(ScoredMember entry) {
    return Objects.requireNonNull(fetchedValues.get(entry.member()));
  }
}
