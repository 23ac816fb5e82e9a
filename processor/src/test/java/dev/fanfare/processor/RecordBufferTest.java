package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Topic;
import dev.fanfare.log.CorrelationHeader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecordBufferTest {
  private static final long NOW_MILLIS = ProcessorFixture.NOON.toEpochMilli();
  private final RecordBuffer buffer = new RecordBuffer();

  @BeforeEach
  void markPartitionsFetched() {
    Topic.ALL.forEach(topic -> buffer.setUnfetchedCount(topic, 0));
  }

  private void addRecord(Topic topic, long timestampMillis, int valueBytes, boolean awaited) {
    Headers headers = new RecordHeaders();
    if (awaited) {
      headers.add(new CorrelationHeader(1, Duration.ofMinutes(1), 1).toAwaited().toHeader());
    }
    var record =
        new ConsumerRecord<>(
            "topic",
            0,
            0,
            timestampMillis,
            TimestampType.LOG_APPEND_TIME,
            0,
            valueBytes,
            new byte[0],
            new byte[valueBytes],
            headers,
            Optional.empty());
    buffer.addRecords(topic, List.of(record), new OffsetAndMetadata(1));
  }

  private List<Topic> pollTopics() throws InterruptedException {
    return buffer.pollRecords(100, 0).stream().map(input -> input.topic).toList();
  }

  @Test
  void awaitedRecordAndEffectsPrecedeTheBacklogOfAnotherTopic() throws InterruptedException {
    for (int i = 0; i < 100; i++) {
      addRecord(Topic.POSTS, NOW_MILLIS, 55_000, true);
    }
    addRecord(Topic.CLICKS, NOW_MILLIS + 1000, 10, true);
    addRecord(Topic.RELAY, NOW_MILLIS + 1000, 20, false);
    addRecord(Topic.VOTES, NOW_MILLIS + 1000, 10, false);
    assertThat(pollTopics())
        .startsWith(Topic.CLICKS, Topic.RELAY, Topic.POSTS)
        .doesNotContain(Topic.VOTES);
  }

  @Test
  void priorityDoesNotExceedTheMaximumSkew() throws InterruptedException {
    addRecord(Topic.POSTS, NOW_MILLIS, 10, false);
    addRecord(Topic.VOTES, NOW_MILLIS + Duration.ofHours(2).toMillis(), 10, true);
    assertThat(pollTopics()).containsExactly(Topic.POSTS, Topic.VOTES);
  }

  @Test
  void futureTimestampDoesNotDelayItsSuccessors() throws InterruptedException {
    addRecord(Topic.POSTS, NOW_MILLIS + Duration.ofDays(365).toMillis(), 10, false);
    addRecord(Topic.POSTS, NOW_MILLIS, 10, false);
    addRecord(Topic.VOTES, NOW_MILLIS + 1, 10, false);
    assertThat(pollTopics()).containsExactly(Topic.POSTS, Topic.POSTS, Topic.VOTES);
  }
}
