package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * Closes the active segments of partitions, because Kafka frees only whole, closed segments. Kafka
 * has no request for that, so this lowers {@code segment.ms} briefly and appends a barrier record.
 */
public final class SegmentRoller {
  private static final String BARRIER_HEADER = "ff-barrier";
  private static final Duration SEGMENT_AGE = Duration.ofSeconds(1);

  /** The maximum time for a broker to apply a topic's configuration and close a segment. */
  private static final Duration ROLL_TIMEOUT = Duration.ofSeconds(10);

  private static final Duration RETRY_INTERVAL = Duration.ofMillis(100);

  private final EventLog log;

  public SegmentRoller(EventLog log) {
    this.log = log;
  }

  /** Returns true for a barrier record, which is neither an event nor a rejection. */
  public static boolean isBarrier(Headers headers, byte[] value) {
    return value.length == 0 && headers.lastHeader(BARRIER_HEADER) != null;
  }

  /**
   * Appends barrier records to each of {@code partitions} until {@code isRolled} reports that its
   * segment is closed, or for {@link #ROLL_TIMEOUT} if it cannot tell.
   */
  public void rollSegments(
      Collection<TopicPartition> partitions, Predicate<TopicPartition> isRolled)
      throws InterruptedException {
    List<TopicPartition> remaining = new ArrayList<>(partitions);
    remaining.removeIf(isRolled);
    long deadlineNanos = System.nanoTime() + ROLL_TIMEOUT.toNanos();
    try (var producer = log.getKafkaAccess().createProducer(Map.of())) {
      alterSegmentAge(remaining, AlterConfigOp.OpType.SET);
      while (!remaining.isEmpty() && System.nanoTime() - deadlineNanos < 0) {
        Thread.sleep(RETRY_INTERVAL.toMillis());
        appendBarriers(producer, remaining);
        remaining.removeIf(isRolled);
      }
    } catch (ExecutionException e) {
      throw EventLog.translateException(log.getKafkaAccess(), e);
    } finally {
      restoreSegmentAge();
    }
  }

  private static void appendBarriers(
      KafkaProducer<byte[], byte[]> producer, List<TopicPartition> partitions)
      throws ExecutionException, InterruptedException {
    List<Header> headers = List.of(new RecordHeader(BARRIER_HEADER, new byte[0]));
    List<Future<RecordMetadata>> sends = new ArrayList<>();
    for (TopicPartition partition : partitions) {
      sends.add(
          producer.send(
              new ProducerRecord<>(
                  partition.topic(),
                  partition.partition(),
                  (byte[]) null,
                  (byte[]) null,
                  headers)));
    }
    for (Future<RecordMetadata> send : sends) {
      send.get();
    }
  }

  /**
   * Restores the broker's {@code segment.ms} in all topics, as needed after a killed compaction.
   */
  public void restoreSegmentAge() {
    alterSegmentAge(
        Stream.concat(
                Topic.INPUTS.stream().map(log.getNamespace()::topic),
                Stream.of(log.getNamespace().rejectsTopic(), log.getNamespace().manifestsTopic()))
            .map(name -> new TopicPartition(name, 0))
            .toList(),
        AlterConfigOp.OpType.DELETE);
  }

  private void alterSegmentAge(Collection<TopicPartition> partitions, AlterConfigOp.OpType type) {
    ConfigEntry entry =
        new ConfigEntry(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(SEGMENT_AGE.toMillis()));
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    for (TopicPartition partition : partitions) {
      changes.put(
          new ConfigResource(ConfigResource.Type.TOPIC, partition.topic()),
          List.of(new AlterConfigOp(entry, type)));
    }
    log.getTopicManager().awaitResult(log.getAdmin().incrementalAlterConfigs(changes).all());
  }
}
