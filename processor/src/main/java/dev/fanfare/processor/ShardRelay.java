package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Action;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.ProcessorSchema.ForwardWatermark;
import dev.fanfare.store.write.ShardState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * Forwards events between shards. Each has an increasing sequence number, which the receiver uses
 * to discard duplicates.
 */
final class ShardRelay {

  private static final ForwardWatermark NOTHING_RECEIVED =
      new ForwardWatermark(null, -1, Long.MIN_VALUE);

  private final ShardState state;
  private final Outbox outbox;
  private final Manifest manifest;
  private final Generation generation;

  ShardRelay(ShardState state, Outbox outbox, ShardAssignment assignment) {
    this.state = state;
    this.outbox = outbox;
    manifest = assignment.manifest();
    generation = assignment.getGeneration();
  }

  /** Forwards an event to its topic in {@code targetShard}. Its offset is its sequence number. */
  void forwardEvent(InputRecord input, Action action, int targetShard) {
    RecordOrigin location = input.getLocation();
    if (input.nextOffset <= manifest.getForwardedOffset(input.topic, location.partition())) {
      return;
    }
    List<Header> headers = new ArrayList<>(List.of(location.toHeader(RecordOrigin.FROM_HEADER)));
    String topicId =
        Objects.requireNonNull(manifest.topicIds().get(generation.topicName(input.topic)));
    headers.add(new RecordHeader(RecordOrigin.FROM_TOPIC_ID_HEADER, topicId.getBytes(UTF_8)));
    if (input.correlation != null) {
      headers.add(input.correlation.toHeader());
    }
    if (input.firstOrigin != null) {
      headers.add(input.firstOrigin.toHeader(RecordOrigin.REDRIVE_HEADER));
    }
    String topic = generation.topicName(action.type().getTopic());
    outbox.send(
        new ProducerRecord<>(
            topic, targetShard, action.key().getBytes(UTF_8), input.value, headers));
  }

  /**
   * Records a forwarded event as received. Returns false if it is a duplicate.
   *
   * <p>Offsets are comparable only within one topic id. A copy without an id shares the watermark
   * of the first id, because both log formats forward the same records during an upgrade. An offset
   * that is reused, as after a truncation, is recognized by its later log append time.
   */
  boolean markReceived(InputRecord input, RecordOrigin origin) {
    Header header =
        Objects.requireNonNull(input.headers).lastHeader(RecordOrigin.FROM_TOPIC_ID_HEADER);
    String topicId =
        header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    String topic = input.topic.toString();
    String source = origin.formatSourcePartition();
    ForwardWatermark watermark =
        state.getOrDefault(ProcessorSchema.FORWARD_WATERMARKS, topic, source, NOTHING_RECEIVED);
    if (topicId == null) {
      topicId = watermark.topicId();
    } else if (watermark.topicId() != null && !topicId.equals(watermark.topicId())) {
      source += "@" + topicId;
      watermark =
          state.getOrDefault(ProcessorSchema.FORWARD_WATERMARKS, topic, source, NOTHING_RECEIVED);
    }
    if (origin.offset() <= watermark.offset()
        && origin.arrivalMillis() <= watermark.maxArrivalMillis()) {
      return false;
    }
    state.put(
        ProcessorSchema.FORWARD_WATERMARKS,
        topic,
        source,
        new ForwardWatermark(
            topicId,
            origin.offset(),
            Math.max(origin.arrivalMillis(), watermark.maxArrivalMillis())));
    return true;
  }

  /** Records that the events forwarded to {@code topic} were received, up to {@code origin}. */
  void restoreWatermark(Topic topic, RecordOrigin origin) {
    state.put(
        ProcessorSchema.FORWARD_WATERMARKS,
        topic.toString(),
        origin.formatSourcePartition(),
        new ForwardWatermark(null, origin.offset(), origin.arrivalMillis()));
  }
}
