package dev.fanfare.log;

import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The topic of a namespace's published draws. It exists once events have been removed. */
public record DrawTopic(KafkaAccess access, Namespace namespace) {
  /** Passes each stored draw to {@code drawHandler}. A draw may occur more than once. */
  public void readDraws(Consumer<DrawRecord> drawHandler) {
    TopicPartition partition = new TopicPartition(namespace.drawsTopic(), 0);
    long endOffset;
    try (var consumer = access.createConsumer(Map.of())) {
      endOffset =
          Objects.requireNonNull(
              consumer.endOffsets(List.of(partition), EventLog.API_TIMEOUT).get(partition));
    } catch (KafkaException e) {
      throw EventLog.translateException(access, e);
    }
    PartitionReader.readFromBeginning(
        access,
        partition,
        endOffset,
        record -> drawHandler.accept(Json.read(record.value(), DrawRecord.class)));
  }

  /** Appends {@code draws}, and blocks until Kafka has acknowledged them. */
  public void appendDraws(Collection<DrawRecord> draws) {
    try (RecordAppender appender = new RecordAppender(access)) {
      draws.forEach(
          draw ->
              appender.appendRecord(
                  new ProducerRecord<>(namespace.drawsTopic(), 0, null, Json.write(draw))));
      appender.awaitAcknowledged();
    }
  }
}
