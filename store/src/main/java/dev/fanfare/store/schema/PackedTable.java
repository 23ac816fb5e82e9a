package dev.fanfare.store.schema;

import com.dynatrace.hash4j.hashing.Hashing;

/**
 * A map from (entity id, member) to a small value, for very many entries that are rarely updated,
 * such as ballots. Redis charges about a microsecond and 50 bytes for each hash field, but little
 * for appended bytes. So entries are appended to strings called buckets, once per bucket and
 * commit, and the last entry of a pair wins.
 *
 * <p>The hash of the entity id selects the bucket, so one read returns all of an entity's entries
 * in a shard. Buckets split one at a time as the table grows (linear hashing). The key of a bucket
 * has its index as the entity id, and the key {@link KeyFamily#SHARD} stores the {@link
 * PackedTableMetadata}.
 *
 * @param isReadByRules false if rules only write the table, which then takes no share of the cache
 */
public record PackedTable<V>(String name, Codec<V> codec, boolean isReadByRules)
    implements KeyFamily {
  public PackedTable(String name, Codec<V> codec) {
    this(name, codec, true);
  }

  /** Returns the hash of a name's UTF-8 bytes. It is part of the stored format. */
  public static long hashName(byte[] bytes, int offset, int length) {
    return Hashing.komihash5_0().hashBytesToLong(bytes, offset, length);
  }

  /**
   * Returns the index of the bucket of {@code entityHash}, given the table's {@code bucketCount}.
   */
  public static int selectBucket(long entityHash, int bucketCount) {
    int levelSize = Integer.highestOneBit(bucketCount);
    int index = (int) entityHash & (2 * levelSize - 1);
    return index < bucketCount ? index : index - levelSize;
  }
}
