package dev.fanfare.store.schema;

import com.fasterxml.jackson.annotation.JsonFormat;
import org.jspecify.annotations.Nullable;

/**
 * The size of one shard's {@link PackedTable}.
 *
 * @param entryCount includes superseded and expired entries
 * @param expiredCount the entries that have expired since the last sweep began
 * @param sweepIndex the next bucket from which to remove expired entries; -1 if no sweep is running
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record PackedTableMetadata(
    int bucketCount, long byteCount, long entryCount, long expiredCount, int sweepIndex) {
  public static final Codec<PackedTableMetadata> CODEC = Codec.json(PackedTableMetadata.class);

  /** Decodes a stored value. Null and the empty array stand for a table that was never written. */
  public static PackedTableMetadata from(byte @Nullable [] stored) {
    return stored == null || stored.length == 0
        ? new PackedTableMetadata(1, 0, 0, 0, -1)
        : CODEC.decode(stored);
  }
}
