package dev.fanfare.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Click;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Topic;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.write.CpuScheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

class ForwardingTest {
  @Test
  void aCopyIsADuplicateOnlyIfItsSourceRecordWasReceived() {
    try (ProcessorFixture fixture = new ProcessorFixture().start()) {
      sendCopy(fixture, null, 7, 1000);
      // Both log formats forward the same records during an upgrade.
      sendCopy(fixture, "first", 7, 1000);
      sendCopy(fixture, "first", 8, 1000);
      sendCopy(fixture, null, 8, 1000);
      fixture.sync();
      assertThat(fixture.getClickCount("t0")).isEqualTo(2);

      sendCopy(fixture, "recreated", 0, 500);
      sendCopy(fixture, "first", 8, 1000);
      sendCopy(fixture, "recreated", 0, 500);
      fixture.sync();
      assertThat(fixture.getClickCount("t0")).as("after a new topic id").isEqualTo(3);

      sendCopy(fixture, "recreated", 0, 2000);
      sendCopy(fixture, "recreated", 0, 2000);
      fixture.sync();
      assertThat(fixture.getClickCount("t0")).as("after a reused offset").isEqualTo(4);
    }
  }

  private static void sendCopy(
      ProcessorFixture fixture, String topicId, long offset, long millisAfterNoon) {
    List<Header> headers = new ArrayList<>();
    headers.add(
        new RecordOrigin(
                Topic.CARTS, 0, offset, ProcessorFixture.NOON.toEpochMilli() + millisAfterNoon)
            .toHeader(RecordOrigin.FROM_HEADER));
    if (topicId != null) {
      headers.add(new RecordHeader(RecordOrigin.FROM_TOPIC_ID_HEADER, topicId.getBytes(UTF_8)));
    }
    var unused =
        fixture.producer.send(
            new ProducerRecord<>(
                fixture.generation.topicName(Topic.CLICKS),
                fixture.generation.settings().computeShard("t0"),
                (byte[]) null,
                EventJson.write(new Click("t0").at(ProcessorFixture.NOON)),
                headers));
  }

  @Test
  void noRecordOvertakesOneThatKafkaRejected() throws Exception {
    try (ProcessorFixture fixture = new ProcessorFixture();
        OutboxFactory factory = new OutboxFactory(fixture.kafka)) {
      String topic = fixture.log.getNamespace() + ".small";
      fixture
          .log
          .getAdmin()
          .createTopics(
              List.of(
                  new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "2000"))))
          .all()
          .get();
      // Incompressible and larger than a batch, so that the next record is in a later request.
      byte[] oversizedValue = new byte[100_000];
      new Random(1).nextBytes(oversizedValue);
      CpuScheduler scheduler = new CpuScheduler(4);
      Outbox failing = factory.createOutbox(0, scheduler.createPermit());
      assertThatThrownBy(
              () -> {
                failing.send(new ProducerRecord<>(topic, oversizedValue));
                failing.send(new ProducerRecord<>(topic, new byte[500]));
                failing.awaitAcknowledged();
              })
          .isInstanceOfAny(KafkaException.class, IllegalStateException.class);

      Outbox other = factory.createOutbox(1, scheduler.createPermit());
      Outbox retrying = factory.createOutbox(0, scheduler.createPermit());
      retrying.send(new ProducerRecord<>(topic, oversizedValue));
      assertThatThrownBy(retrying::awaitAcknowledged)
          .hasMessageContaining("Kafka rejected a record");
      other.send(new ProducerRecord<>(topic, new byte[1]));
      other.awaitAcknowledged();

      TopicPartition partition = new TopicPartition(topic, 0);
      assertThat(
              fixture
                  .log
                  .getAdmin()
                  .listOffsets(Map.of(partition, OffsetSpec.latest()))
                  .partitionResult(partition)
                  .get()
                  .offset())
          .as("only the other shard's record is appended")
          .isEqualTo(1);
    }
  }
}
