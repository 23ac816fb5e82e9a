package dev.fanfare.processor;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Code;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.store.EffectProgress;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The key families for the processor's internal state. No query reads them. */
public final class ProcessorSchema {
  /**
   * The dedup state of one topic and event day. Its retained ids are those at indexes {@code start}
   * (inclusive) to {@code end} (exclusive) of {@link #DEDUP_IDS}.
   *
   * @param spillSerial if positive, tags the day's additional ids in {@link #SPILLED_IDS}; negated
   *     when they expire, so that the serial is never reused
   * @param lastAppendTimeMillis the stream time of the day's latest event with an id
   * @param expired whether any of the day's ids have been purged
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record DedupDayState(
      long start, long end, int spillSerial, long lastAppendTimeMillis, boolean expired) {}

  /**
   * The sequence numbers of one post's pending events: {@code start} inclusive, {@code end}
   * exclusive.
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record PendingRange(long start, long end) {}

  /**
   * Per topic, or {@code topic:untimed} for events without a time: epoch day to dedup state, for
   * each day that has had ids.
   */
  public static final Table<DedupDayState> DEDUP_DAYS =
      Table.hash("id-days", Codec.json(DedupDayState.class));

  /** Per {@code topic:day:chunk}: concatenated 8-byte id hashes. */
  public static final AppendOnlyString DEDUP_IDS = new AppendOnlyString("ids", null);

  /** Per 16-bit hash prefix: 8-byte id hashes, each followed by its day's 4-byte spill serial. */
  public static final AppendOnlyString SPILLED_IDS = new AppendOnlyString("spilled-ids", null);

  /** Post id to pending range, for each post that has pending events. */
  public static final Table<PendingRange> PENDING_RANGES =
      Table.hash("queues", Codec.json(PendingRange.class)).withCaching();

  /**
   * The last forwarded event that was received from one source partition.
   *
   * @param topicId the Kafka id of the source topic; null if no copy has carried one
   * @param maxArrivalMillis the highest log append time of all received events
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record ForwardWatermark(@Nullable String topicId, long offset, long maxArrivalMillis) {}

  /**
   * Per topic: source partition to its watermark. Each later topic of the same name has
   * {@code @topicId} appended.
   */
  static final Table<ForwardWatermark> FORWARD_WATERMARKS =
      Table.hash("received", Codec.json(ForwardWatermark.class)).withCaching();

  /** Origin to error code, for rejected events that a redrive can still apply. */
  public static final Table<Code> REDRIVABLE = Table.hash("redrivable", Codec.json(Code.class));

  /** Per post: sequence number to pending event. */
  static final Table<PendingEventRecord> PENDING_EVENTS =
      Table.hash("waiting", Codec.binary(PendingEventRecord.class))
          .withLargeValues(pending -> pending.value().length);

  /** Every feature, and every key family of a generation. */
  public static final FeatureRegistry REGISTRY = createRegistry(Features.ALL);

  private ProcessorSchema() {}

  /** Returns a registry of {@code features} and of the processor's own key families. */
  static FeatureRegistry createRegistry(List<Feature> features) {
    return FeatureRegistry.of(features)
        .addTimingDependentTables(
            DEDUP_DAYS,
            DEDUP_IDS,
            SPILLED_IDS,
            PENDING_RANGES,
            PENDING_EVENTS,
            FORWARD_WATERMARKS,
            EffectProgress.SENT,
            EffectProgress.APPLIED,
            REDRIVABLE);
  }
}
