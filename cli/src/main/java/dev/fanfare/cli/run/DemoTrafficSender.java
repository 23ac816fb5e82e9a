package dev.fanfare.cli.run;

import dev.fanfare.embedded.DemoEventGenerator;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.EventLog;
import dev.fanfare.producer.Producer;
import dev.fanfare.producer.Tuning;
import java.time.Duration;
import java.time.Instant;

/**
 * Sends synthetic traffic: historical events on construction, then a few live events per interval.
 */
final class DemoTrafficSender implements AutoCloseable {
  static final Duration SEND_INTERVAL = Duration.ofMillis(200);
  private static final int EVENTS_PER_INTERVAL = 6;

  private final DemoEventGenerator traffic = new DemoEventGenerator(Instant.now());
  private final Producer producer;

  @SuppressWarnings("FutureReturnValueIgnored") // flush() reports any failure.
  DemoTrafficSender(EventLog log) {
    producer = Producer.connect(log, Tuning.DEFAULT);
    traffic.generateHistory().forEach(producer::send);
    producer.flush();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The loss of a synthetic event is harmless.
  void sendLiveEvents() {
    for (int i = 0; i < EVENTS_PER_INTERVAL; i++) {
      producer.send(traffic.generateEvent());
    }
  }

  @Override
  public void close() {
    try {
      producer.close(Duration.ZERO);
    } catch (Unusable e) {
      // The loss of the last buffered synthetic events is harmless.
    }
  }
}
