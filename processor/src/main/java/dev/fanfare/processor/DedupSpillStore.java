package dev.fanfare.processor;

import dev.fanfare.store.write.ShardState;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The id hashes that are not on the heap of the {@link DedupIndex}. Redis stores them in buckets by
 * hash prefix, so a lookup is one small read. Each entry has the spill serial of its day. Expiring
 * a day only discards its serial; a bucket is compacted lazily when it is read.
 *
 * <p>The ids of events without a time are also in a Bloom filter. While there are no others, a new
 * id needs no read.
 */
final class DedupSpillStore {
  private static final int BUCKET_BITS = 16;
  private static final int BUCKETS_PER_COMMIT = 1 << 13;
  private static final int BUCKETS_PER_SCAN_STEP = 1 << 8;
  private static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private final ShardState state;
  private final long maxFilterBytes;
  private final IntSet retainedSerials = new IntOpenHashSet();

  /** The retained serials whose ids are not in {@link #filter}. */
  private final IntSet unfilteredSerials = new IntOpenHashSet();

  private ScalableBloomFilter filter;

  // The following four collections are cleared on each commit.
  private final LongOpenHashSet requestedIds = new LongOpenHashSet();
  private final LongOpenHashSet foundIds = new LongOpenHashSet();
  private final Int2ObjectMap<byte[]> compactedBuckets = new Int2ObjectOpenHashMap<>();
  private final Int2ObjectMap<ByteArrayOutputStream> appendedEntries =
      new Int2ObjectOpenHashMap<>();

  private int estimatedBucketBytes;

  DedupSpillStore(ShardState state, long maxFilterBytes) {
    this.state = state;
    this.maxFilterBytes = maxFilterBytes;
    filter = new ScalableBloomFilter(maxFilterBytes);
  }

  void retainSerial(int serial, boolean filtered) {
    retainedSerials.add(serial);
    if (!filtered) {
      unfilteredSerials.add(serial);
    }
  }

  void expireSerial(int serial) {
    retainedSerials.remove(serial);
    unfilteredSerials.remove(serial);
  }

  boolean isEmpty() {
    return retainedSerials.isEmpty();
  }

  /**
   * Reclaims the entries of expired serials, unless lookups read and thereby compact the buckets.
   */
  void purgeExpiredEntries(Runnable commit) {
    if (isEmpty()) {
      deleteBuckets(commit);
    } else if (unfilteredSerials.isEmpty()) {
      loadFilter(commit);
    }
  }

  private void deleteBuckets(Runnable commit) {
    filter = new ScalableBloomFilter(maxFilterBytes);
    for (int bucket = 0; bucket < 1 << BUCKET_BITS; bucket++) {
      state.delete(ProcessorSchema.SPILLED_IDS, Integer.toString(bucket));
      if ((bucket + 1) % BUCKETS_PER_COMMIT == 0) {
        commit.run();
      }
    }
  }

  /**
   * Fills a new filter from all buckets, and compacts them. Call only if no added id is
   * uncommitted.
   */
  void loadFilter(Runnable commit) {
    filter = new ScalableBloomFilter(maxFilterBytes);
    if (retainedSerials.size() == unfilteredSerials.size()) {
      return;
    }
    for (int bucket = 0; bucket < 1 << BUCKET_BITS; bucket++) {
      int bucketIndex = bucket;
      state.prefetch(
          ProcessorSchema.SPILLED_IDS,
          Integer.toString(bucket),
          estimatedBucketBytes,
          content -> scanBucket(bucketIndex, content));
      if ((bucket + 1) % BUCKETS_PER_SCAN_STEP == 0) {
        state.loadPrefetched();
        if (!compactedBuckets.isEmpty() || state.isLoadLimitReached()) {
          commit.run();
        }
      }
    }
  }

  private void scanBucket(int bucket, byte[] content) {
    estimatedBucketBytes = content.length;
    byte[] retained = copyRetainedEntries(ByteBuffer.wrap(content));
    if (retained.length < content.length) {
      compactedBuckets.put(bucket, retained);
    }
    for (ByteBuffer entries = ByteBuffer.wrap(retained); entries.hasRemaining(); ) {
      addToFilter(entries.getLong(), entries.getInt());
    }
  }

  private void addToFilter(long id, int serial) {
    if (!unfilteredSerials.contains(serial)) {
      filter.addHash(id);
    }
  }

  private boolean mightContain(long id) {
    return !unfilteredSerials.isEmpty() || filter.mightContain(id);
  }

  /** Sorts {@code ids} and adds them in bucket order, so that each bucket is written once. */
  void addAll(long[] ids, int serial, Runnable commit) {
    Arrays.sort(ids);
    for (long id : ids) {
      add(id, serial);
      if (countChangedKeys() >= BUCKETS_PER_COMMIT) {
        commit.run();
      }
    }
    commit.run();
  }

  private static int computeBucket(long id) {
    return (int) (id >>> (Long.SIZE - BUCKET_BITS));
  }

  void prefetch(long id) {
    if (mightContain(id) && requestedIds.add(id)) {
      state.prefetch(
          ProcessorSchema.SPILLED_IDS,
          Integer.toString(computeBucket(id)),
          estimatedBucketBytes,
          content -> searchBucket(content, id));
    }
  }

  private void searchBucket(byte[] content, long id) {
    estimatedBucketBytes = content.length;
    ByteBuffer entries = ByteBuffer.wrap(content);
    // Sample one entry, so that the probability of compaction equals the expired fraction.
    int sampleOffset = Math.floorMod(id, Math.max(1, content.length / ENTRY_BYTES)) * ENTRY_BYTES;
    if (content.length > 0
        && !retainedSerials.contains(entries.getInt(sampleOffset + Long.BYTES))) {
      compactedBuckets.put(computeBucket(id), copyRetainedEntries(entries));
    }
    for (int offset = 0; offset < content.length; offset += ENTRY_BYTES) {
      if (entries.getLong(offset) == id
          && retainedSerials.contains(entries.getInt(offset + Long.BYTES))) {
        foundIds.add(id);
      }
    }
  }

  private byte[] copyRetainedEntries(ByteBuffer entries) {
    ByteBuffer retained = ByteBuffer.allocate(entries.limit());
    for (int offset = 0; offset < entries.limit(); offset += ENTRY_BYTES) {
      if (retainedSerials.contains(entries.getInt(offset + Long.BYTES))) {
        retained.put(entries.slice(offset, ENTRY_BYTES));
      }
    }
    return Arrays.copyOf(retained.array(), retained.position());
  }

  boolean contains(long id) {
    if (!mightContain(id)) {
      return false;
    }
    prefetch(id);
    state.loadPrefetched();
    return foundIds.contains(id);
  }

  void add(long id, int serial) {
    addToFilter(id, serial);
    requestedIds.add(id);
    foundIds.add(id);
    appendedEntries
        .computeIfAbsent(computeBucket(id), unused -> new ByteArrayOutputStream(ENTRY_BYTES))
        .writeBytes(ByteBuffer.allocate(ENTRY_BYTES).putLong(id).putInt(serial).array());
  }

  int countChangedKeys() {
    return appendedEntries.size() + compactedBuckets.size();
  }

  /** Writes the uncommitted changes to the shard state. The caller must commit next. */
  void stageChanges() {
    compactedBuckets.forEach(
        (bucket, retained) -> {
          if (retained.length == 0 && !appendedEntries.containsKey((int) bucket)) {
            state.delete(ProcessorSchema.SPILLED_IDS, Integer.toString(bucket));
          } else {
            state.replace(ProcessorSchema.SPILLED_IDS, Integer.toString(bucket), retained);
          }
        });
    appendedEntries.forEach(
        (bucket, entryBytes) ->
            state.append(
                ProcessorSchema.SPILLED_IDS, Integer.toString(bucket), entryBytes.toByteArray()));
    compactedBuckets.clear();
    appendedEntries.clear();
    requestedIds.clear();
    foundIds.clear();
  }
}
