package dev.fanfare.store.write;

import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.MemberRetention;
import dev.fanfare.store.schema.PackedEntryCursor;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.PackedTableMetadata;
import dev.fanfare.store.write.CommandBatch.Opcode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One shard's {@link PackedTable}: lookups, appends, bucket splits and the removal of expired
 * entries.
 */
final class PackedTableState<V> {
  /** The mean size of a bucket. Larger buckets mean fewer appends per commit, and larger reads. */
  private static final int TARGET_BUCKET_BYTES = 4096;

  /** A sweep starts when at least one in this many entries has expired. */
  private static final int ENTRIES_PER_EXPIRED_ENTRY = 8;

  /** A few prefetched pairs may never be looked up, such as those of rejected events. */
  private static final int PAIR_LOOKAHEAD = 4;

  private static final int MIN_SWEPT_BUCKETS_PER_COMMIT = 8;
  private static final int MAX_SWEPT_BUCKETS_PER_COMMIT = 256;

  /** Finds which of {@code members} are retained: see {@link MemberRetention}. */
  interface RetentionReader {
    Set<String> filterRetained(Set<String> members);
  }

  private final PackedTable<V> table;
  private final BatchLoader loader;
  private final Runnable missListener;
  private final RetentionReader retentionReader;
  private final long budgetBytes;
  private final List<PackedBucket> usedBuckets = new ArrayList<>();
  private final List<@Nullable PackedBucket> buckets = new ArrayList<>();
  private PackedTableMetadata committed = PackedTableMetadata.from(null);
  private long byteCount;
  private long entryCount;
  private long expiredCount;
  private int sweepIndex;
  private long heapBytes;

  /**
   * The pairs of the latest prefetch. Lookups follow in the same order, and reuse their encoding.
   */
  private final List<EncodedPair> prefetchedPairs = new ArrayList<>();

  private int requestedPairCount;
  private int nextPairIndex;

  /** Consumes the reads that only warm the CPU cache, so that the compiler cannot remove them. */
  @SuppressWarnings("unused")
  private long preloadChecksum;

  /**
   * @param missListener is called before a read that was not prefetched
   */
  PackedTableState(
      PackedTable<V> table,
      BatchLoader loader,
      Runnable missListener,
      RetentionReader retentionReader,
      long budgetBytes) {
    this.table = table;
    this.loader = loader;
    this.missListener = missListener;
    this.retentionReader = retentionReader;
    this.budgetBytes = budgetBytes;
    loader.requestString(
        table, KeyFamily.SHARD, 0, false, stored -> committed = PackedTableMetadata.from(stored));
    loader.loadRequested();
    buckets.addAll(Collections.nCopies(committed.bucketCount(), null));
    byteCount = committed.byteCount();
    entryCount = committed.entryCount();
    expiredCount = committed.expiredCount();
    sweepIndex = committed.sweepIndex();
  }

  /** An encoded (entity id, member) pair, with its hashes. */
  private static final class EncodedPair {
    final String entityId;
    final String member;
    final byte[] entityBytes;
    final byte[] memberBytes;
    final long entityHash;
    final long hash;

    EncodedPair(String entityId, String member) {
      this.entityId = entityId;
      this.member = member;
      entityBytes = entityId.getBytes(StandardCharsets.UTF_8);
      memberBytes = member.getBytes(StandardCharsets.UTF_8);
      entityHash = PackedTable.hashName(entityBytes, 0, entityBytes.length);
      hash =
          PackedBucket.hashPair(
              entityHash, PackedTable.hashName(memberBytes, 0, memberBytes.length));
    }
  }

  private PackedBucket getBucketOf(long entityHash) {
    return getBucket(PackedTable.selectBucket(entityHash, buckets.size()));
  }

  private PackedBucket getBucket(int index) {
    PackedBucket bucket = buckets.get(index);
    if (bucket == null) {
      bucket = new PackedBucket(index);
      buckets.set(index, bucket);
    }
    if (!bucket.used) {
      bucket.used = true;
      usedBuckets.add(bucket);
    }
    return bucket;
  }

  void prefetch(String entityId, String member) {
    if (requestedPairCount == prefetchedPairs.size()) {
      clearPrefetchedPairs();
    }
    prefetchedPairs.add(new EncodedPair(entityId, member));
  }

  private void clearPrefetchedPairs() {
    prefetchedPairs.clear();
    requestedPairCount = 0;
    nextPairIndex = 0;
  }

  /**
   * Returns the encoding of a pair, which is usually that of the previous lookup or of the next
   * prefetched pair.
   */
  private EncodedPair encodePair(String entityId, String member) {
    for (int i = nextPairIndex;
        i < Math.min(prefetchedPairs.size(), nextPairIndex + PAIR_LOOKAHEAD);
        i++) {
      EncodedPair pair = prefetchedPairs.get(i);
      if (pair.entityId.equals(entityId) && pair.member.equals(member)) {
        nextPairIndex = i;
        return pair;
      }
    }
    return new EncodedPair(entityId, member);
  }

  /** Requests the buckets that may contain a prefetched pair. */
  void requestPrefetched() {
    List<EncodedPair> pairs = prefetchedPairs.subList(requestedPairCount, prefetchedPairs.size());
    // No branch depends on these reads, so their CPU cache misses overlap.
    for (EncodedPair pair : pairs) {
      PackedBucket bucket = buckets.get(PackedTable.selectBucket(pair.entityHash, buckets.size()));
      preloadChecksum += bucket == null ? 0 : bucket.preload(pair.hash);
    }
    for (EncodedPair pair : pairs) {
      PackedBucket bucket = getBucketOf(pair.entityHash);
      if (bucket.mayContain(pair.hash) && !bucket.requested) {
        bucket.requested = true;
        requestBucket(bucket, true);
      }
    }
    requestedPairCount = prefetchedPairs.size();
  }

  private void requestBucket(PackedBucket bucket, boolean optional) {
    if (!bucket.isLoaded()) {
      loader.requestString(
          table,
          Integer.toString(bucket.index),
          TARGET_BUCKET_BYTES,
          optional,
          bucket::cacheStoredEntries);
    }
  }

  @Nullable V get(String entityId, String member) {
    EncodedPair pair = encodePair(entityId, member);
    PackedBucket bucket = getBucketOf(pair.entityHash);
    if (!bucket.mayContain(pair.hash)) {
      return null;
    }
    byte[] value = bucket.findValue(pair.entityBytes, pair.memberBytes);
    if (value == null && !bucket.isLoaded()) {
      missListener.run();
      requestPrefetched();
      requestBucket(bucket, false);
      loader.loadRequested();
      value = bucket.findValue(pair.entityBytes, pair.memberBytes);
    }
    return value == null ? null : table.codec().decode(value);
  }

  /** Sets a value, and returns the number of bytes appended. */
  int put(String entityId, String member, V value) {
    EncodedPair pair = encodePair(entityId, member);
    int entryBytes =
        getBucketOf(pair.entityHash)
            .append(pair.entityBytes, pair.memberBytes, table.codec().encode(value), pair.hash);
    byteCount += entryBytes;
    entryCount++;
    // A small table can grow many times over between two commits, and lookups scan whole buckets.
    if (byteCount / TARGET_BUCKET_BYTES > 2L * buckets.size()) {
      splitBuckets();
    }
    return entryBytes;
  }

  void addExpiredCount(long count) {
    expiredCount += count;
  }

  int getUsedBucketCount() {
    return usedBuckets.size();
  }

  /** Splits and sweeps buckets in proportion to what was appended since the last commit. */
  void reorganizeBuckets() {
    clearPrefetchedPairs();
    if (sweepIndex < 0
        && expiredCount > 0
        && expiredCount * ENTRIES_PER_EXPIRED_ENTRY >= entryCount) {
      sweepIndex = 0;
      expiredCount = 0;
    }
    if (sweepIndex >= 0) {
      long appendedBuckets = (byteCount - committed.byteCount()) / TARGET_BUCKET_BYTES;
      sweepBuckets(
          (int)
              Math.min(
                  MAX_SWEPT_BUCKETS_PER_COMMIT,
                  MIN_SWEPT_BUCKETS_PER_COMMIT + ENTRIES_PER_EXPIRED_ENTRY * appendedBuckets));
    }
    compactOversizedBuckets();
    splitBuckets();
  }

  private void splitBuckets() {
    while (byteCount / TARGET_BUCKET_BYTES > buckets.size()) {
      int levelSize = Integer.highestOneBit(buckets.size());
      int end = (int) Math.min(levelSize, byteCount / TARGET_BUCKET_BYTES - levelSize);
      loadBuckets(buckets.size() - levelSize, end).forEach(this::splitBucket);
    }
  }

  private List<PackedBucket> loadBuckets(int fromIndex, int endIndex) {
    List<PackedBucket> range =
        IntStream.range(fromIndex, endIndex).mapToObj(this::getBucket).toList();
    range.forEach(bucket -> requestBucket(bucket, false));
    loader.loadRequested();
    return range;
  }

  /**
   * Removes the superseded entries of a pair that is updated repeatedly, before they cause splits.
   */
  private void compactOversizedBuckets() {
    for (PackedBucket bucket : usedBuckets) {
      if (bucket.isLoaded()
          && bucket.getLength() > Math.max(4 * TARGET_BUCKET_BYTES, 2 * bucket.rewrittenLength)) {
        rewriteBucket(bucket, entry -> bucket);
      }
    }
  }

  private void splitBucket(PackedBucket bucket) {
    buckets.add(null);
    PackedBucket sibling = getBucket(buckets.size() - 1);
    sibling.clear(bucket.getLength());
    rewriteBucket(
        bucket,
        entry ->
            PackedTable.selectBucket(entry.hashEntityId(), buckets.size()) == bucket.index
                ? bucket
                : sibling);
    byteCount += sibling.getLength();
  }

  private void sweepBuckets(int maxBucketCount) {
    int end = Math.min(buckets.size(), sweepIndex + maxBucketCount);
    List<PackedBucket> range = loadBuckets(sweepIndex, end);
    Set<String> members = new HashSet<>();
    for (PackedBucket bucket : range) {
      for (PackedEntryCursor entry = bucket.openCursor(); entry.next(); ) {
        members.add(entry.getMember());
      }
    }
    Set<String> retained = retentionReader.filterRetained(members);
    range.forEach(
        bucket ->
            rewriteBucket(bucket, entry -> retained.contains(entry.getMember()) ? bucket : null));
    // A split moves entries only to a higher index, so the sweep misses none.
    sweepIndex = end == buckets.size() ? -1 : end;
  }

  private void rewriteBucket(
      PackedBucket bucket, Function<PackedEntryCursor, @Nullable PackedBucket> router) {
    int oldLength = bucket.getLength();
    entryCount -= bucket.rewrite(router);
    bucket.rewrittenLength = bucket.getLength();
    byteCount += bucket.getLength() - oldLength;
  }

  /**
   * Adds every change to {@code commands}. Entries stay cached within half of the budget, and
   * filters within all of it.
   */
  void writeChanges(ShardKeys keys, CommandBatch commands) {
    for (PackedBucket bucket : usedBuckets) {
      if (bucket.hasChanges()) {
        bucket.writeChanges(keys.getKey(table, Integer.toString(bucket.index)), commands);
      }
      bucket.used = false;
      bucket.requested = false;
      heapBytes -= bucket.accountedBytes;
      if (!bucket.isLoaded() || heapBytes + bucket.estimateHeapBytes() > budgetBytes / 2) {
        bucket.evictEntries();
      }
      bucket.accountedBytes = bucket.estimateHeapBytes();
      if (heapBytes + bucket.accountedBytes > budgetBytes) {
        buckets.set(bucket.index, null);
      } else {
        heapBytes += bucket.accountedBytes;
      }
    }
    usedBuckets.clear();
    PackedTableMetadata metadata =
        new PackedTableMetadata(buckets.size(), byteCount, entryCount, expiredCount, sweepIndex);
    if (!metadata.equals(committed)) {
      commands.addStringWrite(
          Opcode.SET,
          keys.getKey(table, KeyFamily.SHARD),
          PackedTableMetadata.CODEC.encode(metadata));
      committed = metadata;
    }
  }
}
