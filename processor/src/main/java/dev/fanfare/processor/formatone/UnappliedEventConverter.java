package dev.fanfare.processor.formatone;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Json;
import dev.fanfare.events.Topic;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the records that 0.1 consumed but did not apply, with their original bytes: pending and
 * rejected events.
 */
record UnappliedEventConverter(FormatOneView view, ConvertedLogWriter writer) {
  /** An element of the {@code queues} hash: a range of the fields of a {@code waiting} hash. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record FormatOnePendingRange(long start, long end) {}

  /** An element of a {@code waiting} hash. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  record FormatOnePendingEvent(
      Topic topic,
      long streamTimeMillis,
      RecordOrigin origin,
      @Nullable JsonNode correlation,
      byte[] value) {}

  void convertPendingEvents(int shard) {
    view.scanHashes(
        List.of(new ViewKey(shard, "queues", FormatOneView.SHARD)),
        (key, post, json) ->
            convertQueue(
                new ViewKey(shard, "waiting", post), Json.read(json, FormatOnePendingRange.class)));
  }

  private void convertQueue(ViewKey queue, FormatOnePendingRange range) {
    for (long start = range.start(); start < range.end(); start += FormatOneView.PAGE_SIZE) {
      List<String> fields =
          LongStream.range(start, Math.min(range.end(), start + FormatOneView.PAGE_SIZE))
              .mapToObj(Long::toString)
              .toList();
      for (byte[] json : view.fetchFields(queue, fields)) {
        FormatOnePendingEvent pending = Json.read(json, FormatOnePendingEvent.class);
        writer.appendRecord(
            pending.topic(),
            queue.shard(),
            ConvertedEvent.ofTime(pending.origin().arrivalMillis()).toHeader(),
            pending.value());
      }
    }
  }

  /**
   * Copies the rejections that the rejects topic still has, so that they can be listed and
   * redriven. Only their keys are retained in memory.
   */
  void convertRejections(EventLog log) {
    Set<String> skippedKeys = new HashSet<>();
    log.scanDeadLetters(view.generation(), (key, rejected) -> {}, skippedKeys::add);
    log.scanDeadLetters(
        view.generation(),
        (key, rejected) -> {
          if (skippedKeys.add(key)) {
            convertRejection(rejected);
          }
        },
        key -> {});
  }

  private void convertRejection(DeadLetterRecord rejected) {
    RecordOrigin origin = rejected.origin();
    if (origin.topic() != Topic.RELAY
        && origin.partition() < view.getShardCount()
        && origin.offset() < writer.getEndOffset(origin.topic(), origin.partition())) {
      ConvertedEvent header =
          new ConvertedEvent(
              origin.arrivalMillis(),
              false,
              null,
              new ConvertedEvent.StoredRejection(rejected.code(), rejected.message()));
      writer.appendRecord(
          origin.topic(),
          origin.partition(),
          header.toHeader(),
          rejected.event().getBytes(StandardCharsets.UTF_8));
    }
  }
}
