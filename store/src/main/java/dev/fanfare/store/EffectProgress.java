package dev.fanfare.store;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;

/**
 * How far the sequence of effects from one source partition to one target shard has advanced.
 *
 * @param count the number of effects, and thus the next sequence number
 * @param checksum the running checksum of those effects
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record EffectProgress(long count, long checksum) {
  public static final EffectProgress START = new EffectProgress(0, 0);

  /** Per source topic: target shard to the progress of the sent effects. */
  public static final Table<EffectProgress> SENT =
      Table.hash("sent", Codec.json(EffectProgress.class));

  /** Per source topic: source shard to the progress of the applied effects. */
  public static final Table<EffectProgress> APPLIED =
      Table.hash("applied", Codec.json(EffectProgress.class));
}
