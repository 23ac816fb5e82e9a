package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.producer.Batch;
import dev.fanfare.producer.Producer;
import dev.fanfare.producer.Tuning;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.model.ReferenceModel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Simulates the application: sends the workload over HTTP and through the Java client, retries
 * until it is accepted, and applies every accepted event to the reference model. A key always uses
 * the same channel, which preserves its order.
 */
final class WorkloadSender {
  private static final int CHANNEL_COUNT = 3;
  private static final int MAX_CHUNK_SIZE = 10_000;
  private static final int CHUNKS_PER_QUOTA = 6;
  private static final int MAX_PENDING_QUOTAS = 3;
  private static final int HEARTBEAT_COUNTERS = 32;
  private static final long SEND_INTERVAL_MILLIS = 200;

  /**
   * Long timeouts, because only the producer's idempotent retries are safe for an event without an
   * id.
   */
  private static final Tuning PRODUCER_TUNING =
      new Tuning(32L << 20, FaultTiming.TIMEOUT, FaultTiming.TIMEOUT, Duration.ofMillis(5));

  private final Deployment deployment;
  private final ReferenceModel model = new ReferenceModel(Deployment.SETTINGS);
  private final Queue<Event> extraEvents = new ConcurrentLinkedQueue<>();
  private final AtomicLong grantedCount = new AtomicLong();
  private final AtomicLong acceptedCount = new AtomicLong();
  private final AtomicLong retryCount = new AtomicLong();
  private volatile long sentCount;
  private volatile int chunkSize = 1;

  WorkloadSender(Deployment deployment) {
    this.deployment = deployment;
  }

  Producer connect() {
    return Producer.connect(deployment.getKafkaAccess(), deployment.namespace, PRODUCER_TUNING);
  }

  /**
   * Allows {@code events} more events to be sent. Blocks while more than {@link
   * #MAX_PENDING_QUOTAS} quotas are unsent.
   */
  void grantQuota(long events, BooleanSupplier isCancelled) {
    FaultTiming.waitUntil(
        "the pending quotas to be sent",
        () ->
            grantedCount.get() - sentCount <= MAX_PENDING_QUOTAS * events
                || isCancelled.getAsBoolean());
    chunkSize = (int) Math.min(MAX_CHUNK_SIZE, 1 + events / CHUNKS_PER_QUOTA);
    grantedCount.addAndGet(events);
  }

  /** Sends until {@code faultsFinished} is true and all of {@code traffic} has been accepted. */
  void run(Producer producer, TrafficGenerator traffic, BooleanSupplier faultsFinished) {
    for (long iteration = 0; ; iteration++) {
      boolean finished = faultsFinished.getAsBoolean();
      List<Event> chunk =
          traffic.nextChunk(
              finished ? MAX_CHUNK_SIZE : Math.min(chunkSize, grantedCount.get() - sentCount));
      for (Event event = extraEvents.poll(); event != null; event = extraEvents.poll()) {
        chunk.add(event);
      }
      sendChunk(producer, chunk, iteration);
      sentCount = traffic.getGeneratedCount();
      if (finished && sentCount == traffic.size()) {
        return;
      }
      FaultTiming.sleepMillis(finished ? 0 : SEND_INTERVAL_MILLIS);
    }
  }

  /**
   * Sends {@code chunk} with heartbeat counts, which keep every shard busy between quotas and
   * expose any lost or duplicated record.
   */
  private void sendChunk(Producer producer, List<Event> chunk, long iteration) {
    List<List<Event>> channels =
        Stream.<List<Event>>generate(ArrayList::new).limit(CHANNEL_COUNT).toList();
    for (int i = 0; i < HEARTBEAT_COUNTERS; i++) {
      chunk.add(new Count("heartbeat" + i).withId("t" + iteration).at(Instant.EPOCH));
      channels.get(0).add(new Count("no id " + i).at(Instant.EPOCH));
    }
    chunk.forEach(
        e -> channels.get(Math.floorMod(e.action().key().hashCode(), CHANNEL_COUNT)).add(e));
    List<CompletableFuture<Void>> sends = new ArrayList<>();
    for (int channel = 1; channel < CHANNEL_COUNT; channel++) {
      List<Event> events = channels.get(channel);
      int firstGatewayIndex = channel;
      sends.add(FaultTiming.runInBackground(() -> postWithRetries(events, firstGatewayIndex)));
    }
    Batch batch = producer.batch();
    channels.get(0).forEach(batch::add);
    sends.add(batch.finish());
    channels.forEach(channel -> channel.forEach(this::recordAccepted));
    sends.forEach(CompletableFuture::join);
  }

  /** Posts {@code events} to each gateway in rotation until one returns a non-retriable status. */
  private void postWithRetries(List<Event> events, int firstGatewayIndex) {
    String body = ApiClient.toJsonLines(events);
    AtomicInteger attemptCount = new AtomicInteger();
    ApiResponse response =
        FaultTiming.await("a gateway to accept " + events.size() + " events")
            .pollInterval(Duration.ofMillis(SEND_INTERVAL_MILLIS))
            .until(
                () -> {
                  int gatewayIndex =
                      (firstGatewayIndex + attemptCount.getAndIncrement())
                          % deployment.clients.size();
                  return deployment.clients.get(gatewayIndex).tryPost("/v1/events", body);
                },
                attempt -> !attempt.isRetriable());
    retryCount.addAndGet(attemptCount.get() - 1);
    assertThat(response.status()).as(response.body()).isEqualTo(202);
    assertThat(response.parseJson().path("accepted").asInt())
        .as(response.body())
        .isEqualTo(events.size());
  }

  /**
   * Adds {@code event}, which must have an id, to the next chunk. Use it when an earlier send had
   * an unknown outcome.
   */
  void enqueue(Event event) {
    extraEvents.add(event);
  }

  /** Applies an event that Kafka accepts to the reference model. */
  synchronized void recordAccepted(Event event) {
    model.apply(event);
    acceptedCount.incrementAndGet();
  }

  synchronized ReferenceModel getModel() {
    return model;
  }

  /**
   * Returns the number of accepted events, including deliberate duplicates and excluding retries.
   */
  long getAcceptedCount() {
    return acceptedCount.get();
  }

  /** Returns the number of retried HTTP requests. */
  long getRetryCount() {
    return retryCount.get();
  }
}
