package dev.fanfare.integration.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Topic;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes records that must be forwarded and draws that have no seed, and retains the last draws
 * that 0.1 published.
 */
final class UpgradeTraffic implements AutoCloseable {
  private static final Duration SEND_INTERVAL = Duration.ofMillis(20);

  private final CompletableFuture<Void> sender;
  private volatile boolean stopped;
  private volatile int sentCount;
  private volatile JsonNode publishedDraws;

  UpgradeTraffic(String kafka, Namespace namespace, ApiClient previousClient) {
    sender =
        CompletableFuture.runAsync(
            () -> sendUntilStopped(kafka, namespace, previousClient),
            task -> new Thread(task).start());
  }

  private void sendUntilStopped(String kafka, Namespace namespace, ApiClient previousClient) {
    try (var producer = new KafkaAccess(kafka).createProducer(Map.of())) {
      for (int index = 0; !stopped; sentCount = ++index) {
        for (String event :
            List.of(
                "{'type':'cart.add','user':'traffic','item':'i'}",
                "{'type':'lottery.enter','lottery':'live','user':'u" + index + "'}",
                "{'type':'lottery.draw','lottery':'live','repeat':true,'id':'d" + index + "'}")) {
          var unused =
              producer.send(
                  new ProducerRecord<>(
                      namespace.topic(Topic.VOTES),
                      0,
                      null,
                      ApiClient.toDoubleQuotes(event).getBytes(UTF_8)));
        }
        ApiResponse lottery = previousClient.get("/v1/lotteries/live");
        if (lottery.status() == 200) {
          publishedDraws = lottery.parseJson().get("draws");
        }
        LockSupport.parkNanos(SEND_INTERVAL.toNanos());
      }
    }
  }

  /** Returns the number of items added to the cart of the user "traffic", and of draws. */
  int getSentCount() {
    return sentCount;
  }

  JsonNode getPublishedDraws() {
    return publishedDraws;
  }

  @Override
  public void close() {
    stopped = true;
    sender.join();
  }
}
