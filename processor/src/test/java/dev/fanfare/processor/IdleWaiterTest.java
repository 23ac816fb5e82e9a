package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.servers.SharedServers;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdleWaiterTest {
  /** A processor that takes more than a second to start is idle before its first poll. */
  @Test
  void consumerWithoutAssignmentPollsAtOnce() {
    KafkaAccess kafka = new KafkaAccess(SharedServers.getKafkaBootstrap());
    try (var consumer = kafka.createConsumer(Map.of(), Map.of());
        IdleWaiter waiter = new IdleWaiter(kafka)) {
      assertThat(waiter.awaitRecords(consumer, Duration.ofSeconds(1))).isFalse();
    }
  }
}
