package dev.fanfare.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Count;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.servers.SharedServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class ProducerConnectTimeoutTest {
  private static final Duration LONG_TIMEOUT = Duration.ofMinutes(5);

  @Test
  void unresponsiveBrokerFailsAfterTimeoutAndLeavesNoThread() throws IOException {
    try (ServerSocket broker = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      long startNanos = System.nanoTime();
      assertThatThrownBy(
              () -> Producer.connect("127.0.0.1:" + broker.getLocalPort(), Duration.ofMillis(300)))
          .isInstanceOf(Unusable.class)
          .hasMessageContaining("timeout=300 ms");
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
          .isBetween(Duration.ofMillis(300), Duration.ofSeconds(5));
      await()
          .until(
              () ->
                  Thread.getAllStackTraces().keySet().stream()
                      .noneMatch(thread -> thread.getName().equals("fanfare-connect")));
    }
  }

  @Test
  void kafkaTimeoutIsRetriedButMissingNamespaceIsNot() {
    KafkaAccess access = new KafkaAccess(SharedServers.getKafkaBootstrap());
    Namespace namespace = SharedServers.newNamespace();
    assertThatThrownBy(() -> Producer.connect(access, namespace, Tuning.DEFAULT, LONG_TIMEOUT))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining("has no namespace");
    try (EventLog log = EventLog.open(access, namespace)) {
      log.ensureNamespace(Map.of(Setting.SHARDS, "1"));
    }
    AtomicInteger attemptCount = new AtomicInteger();
    try (Producer producer =
        ProducerConnector.connectWithin(
            LONG_TIMEOUT,
            access,
            () -> {
              if (attemptCount.incrementAndGet() == 1) {
                throw EventLog.translateException(access, new TimeoutException());
              }
              return Producer.connect(access, namespace);
            })) {
      assertThat(producer.send(new Count("c"))).succeedsWithin(LONG_TIMEOUT);
    }
    assertThat(attemptCount).hasValue(2);
  }
}
