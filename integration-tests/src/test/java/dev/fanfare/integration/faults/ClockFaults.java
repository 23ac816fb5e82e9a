package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Topic;
import dev.fanfare.log.EventLog;
import dev.fanfare.testkit.servers.TopicTimestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Steps of the broker's clock, simulated with records that carry their own timestamps. */
record ClockFaults(Deployment deployment, WorkloadSender sender) {
  private static final List<Duration> STEPS =
      List.of(Duration.ZERO, Duration.ofDays(365), Duration.ofMinutes(-1), Duration.ofMinutes(-10));

  Fault createFault() {
    return Fault.of("step the broker's clock", this::stepClock);
  }

  private void stepClock(RandomGenerator random) {
    List<String> topics = List.of(deployment.namespace.topic(Topic.CLICKS));
    try (EventLog log = EventLog.open(deployment.getKafkaAccess(), deployment.namespace);
        var producer = deployment.getKafkaAccess().createProducer(Map.of())) {
      TopicTimestamps.setTimestampType(log.getAdmin(), topics, "CreateTime");
      for (Duration step : STEPS) {
        Event event = new Count("clock").withId("clock" + random.nextLong()).at(Instant.EPOCH);
        int shard = Deployment.SETTINGS.computeShard("clock");
        long timestampMillis = Instant.now().plus(step).toEpochMilli();
        Future<RecordMetadata> sent =
            producer.send(
                new ProducerRecord<>(
                    topics.get(0), shard, timestampMillis, null, EventJson.write(event)));
        assertThat(sent)
            .succeedsWithin(FaultTiming.TIMEOUT)
            .extracting(RecordMetadata::timestamp)
            .isEqualTo(timestampMillis);
        sender.recordAccepted(event);
        sender.enqueue(event);
      }
      TopicTimestamps.setTimestampType(log.getAdmin(), topics, "LogAppendTime");
    }
  }
}
