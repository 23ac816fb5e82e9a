package dev.fanfare.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.servers.KafkaCluster;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProducerKafkaOutageTest {
  private static final int BUFFER_BYTES = 256 * 1024;

  @Test
  void sendsFailAndTheBufferStaysBounded() {
    Event click = new Click("java").event();
    Tuning shortTimeout =
        new Tuning(BUFFER_BYTES, Duration.ZERO, Duration.ofSeconds(1), Duration.ZERO);
    Tuning longTimeout =
        new Tuning(BUFFER_BYTES, Duration.ZERO, Duration.ofHours(1), Duration.ZERO);
    try (KafkaCluster kafka = KafkaCluster.start(1);
        EventLog log =
            EventLog.open(new KafkaAccess(kafka.getBootstrapServers()), Namespace.DEFAULT)) {
      log.ensureNamespace(Map.of(Setting.SHARDS, "1"));
      Producer expiringProducer = Producer.connect(log, shortTimeout);
      Producer bufferingProducer = Producer.connect(log, longTimeout);
      kafka.getBrokers().get(0).kill();

      CompletableFuture<Void> sent = expiringProducer.send(click);
      assertThatThrownBy(sent::join).hasCauseInstanceOf(Unusable.class);
      assertThatThrownBy(expiringProducer::close)
          .isInstanceOf(Unusable.class)
          .hasMessageContainingAll("may not have been sent", kafka.getBootstrapServers());

      Batch batch = bufferingProducer.batch();
      assertThatThrownBy(
              () -> {
                for (int i = 0;
                    i <= BUFFER_BYTES / EventSerializer.serializeEvent(click).length;
                    i++) {
                  batch.add(click);
                }
              })
          .isInstanceOf(Unusable.class)
          .hasMessageContainingAll("the send buffer is full", kafka.getBootstrapServers());
      assertThat(batch.finish()).isCompletedExceptionally();
      bufferingProducer.close(Duration.ZERO);
    }
  }
}
