package dev.fanfare.producer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.ShardPartitioner;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Sends events to a namespace. It is thread-safe, so an application needs one instance.
 *
 * <pre>{@code
 * try (Producer fanfare = Producer.connect("localhost:9092")) {
 *   fanfare.send(new Post("ana", "p1").withTitle("Hello"));
 *   fanfare.send(new Vote("bo", "p1").withId("vote-17"));
 * }
 * }</pre>
 */
public final class Producer implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration METADATA_POLL_INTERVAL = Duration.ofMillis(5);

  private final KafkaAccess access;
  private final Tuning tuning;
  private final KafkaProducer<byte[], byte[]> kafkaProducer;
  private final List<String> topicNames;
  private final int shardCount;

  /** The first {@link #send} failure that {@link #flush} or {@link #close} has not yet thrown. */
  private final AtomicReference<@Nullable Unusable> unreportedFailure = new AtomicReference<>();

  /** Connects to the default namespace on the Kafka at {@code bootstrap} ({@code host:port}). */
  public static Producer connect(String bootstrap) {
    return connect(new KafkaAccess(bootstrap), Namespace.DEFAULT);
  }

  /** Like {@link #connect(String)}, but waits for Kafka for up to {@code timeout}. */
  public static Producer connect(String bootstrap, Duration timeout) {
    return connect(new KafkaAccess(bootstrap), Namespace.DEFAULT, Tuning.DEFAULT, timeout);
  }

  public static Producer connect(KafkaAccess access, Namespace namespace) {
    return connect(access, namespace, Tuning.DEFAULT);
  }

  /**
   * Connects to {@code namespace}. Throws {@link Unusable} if Kafka is unavailable or the namespace
   * does not exist.
   */
  public static Producer connect(KafkaAccess access, Namespace namespace, Tuning tuning) {
    try (EventLog log = EventLog.open(access, namespace)) {
      return connect(log, tuning);
    }
  }

  /**
   * Connects to {@code namespace}, retrying while Kafka does not respond. Throws {@link Unusable}
   * after {@code timeout}, or immediately if the namespace does not exist.
   */
  public static Producer connect(
      KafkaAccess access, Namespace namespace, Tuning tuning, Duration timeout) {
    return ProducerConnector.connectWithin(
        timeout, access, () -> connect(access, namespace, tuning));
  }

  /** Connects to the namespace of {@code log}. The caller remains responsible for closing it. */
  public static Producer connect(EventLog log, Tuning tuning) {
    int shardCount = log.fetchShardCount();
    List<String> topicNames = Topic.INPUTS.stream().map(log.getNamespace()::topic).toList();
    requireTopics(log, topicNames);

    Producer producer = new Producer(log.getKafkaAccess(), tuning, topicNames, shardCount);
    try {
      producer.prefetchMetadata();
      return producer;
    } catch (KafkaException e) {
      producer.kafkaProducer.close(Duration.ZERO);
      throw producer.translateException(e);
    }
  }

  private Producer(KafkaAccess access, Tuning tuning, List<String> topicNames, int shardCount) {
    this.access = access;
    this.tuning = tuning;
    this.topicNames = topicNames;
    this.shardCount = shardCount;
    try {
      kafkaProducer = access.createProducer(tuning.toProducerConfig(shardCount));
    } catch (KafkaException e) {
      throw EventLog.translateException(access, e);
    }
  }

  /**
   * Verifies through the Admin client that {@code topicNames} exist, because a producer's metadata
   * request can auto-create a topic.
   */
  private static void requireTopics(EventLog log, List<String> topicNames) {
    for (var topic : log.getAdmin().describeTopics(topicNames).topicNameValues().entrySet()) {
      try {
        topic.getValue().get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof UnknownTopicOrPartitionException
            ? new Unusable(
                "the topic " + topic.getKey() + " was deleted; " + EventLog.RECOVERY_HINT)
            : EventLog.translateException(log.getKafkaAccess(), e);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }

  /** Fetches the metadata of every input topic, so that a send blocks only on a full buffer. */
  private void prefetchMetadata() {
    long deadline = System.nanoTime() + CONNECT_TIMEOUT.toNanos();
    for (int topicIndex = 0; topicIndex < topicNames.size(); ) {
      try {
        kafkaProducer.partitionsFor(topicNames.get(topicIndex));
        topicIndex++;
      } catch (TimeoutException e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(METADATA_POLL_INTERVAL.toNanos());
      }
    }
  }

  /** Sends {@code action} as an event with no id and no time. */
  public CompletableFuture<Void> send(Action action) {
    return send(action.event());
  }

  /**
   * Sends {@code event}, blocking while the send buffer is full. Events with the same key are
   * ordered.
   *
   * @return a future that completes on the Kafka client's network thread when the event is
   *     acknowledged, or fails with {@link Unusable}; the next {@link #flush} or {@link #close}
   *     also throws that failure
   * @throws Refusal if {@code event} is invalid; nothing is sent
   */
  public CompletableFuture<Void> send(Event event) {
    CompletableFuture<Void> completion = new CompletableFuture<>();
    sendRecord(
        event.action(),
        EventSerializer.serializeEvent(event),
        null,
        (metadata, cause) -> {
          if (cause == null) {
            completion.complete(null);
          } else {
            Unusable failure = translateException(cause);
            unreportedFailure.compareAndSet(null, failure);
            completion.completeExceptionally(failure);
          }
        });
    return completion;
  }

  /** Starts a batch, whose events share one completion future. */
  public Batch batch() {
    return batch(null);
  }

  /**
   * Starts a batch. If {@code correlation} is not null, processors record the outcomes under its
   * id.
   */
  public Batch batch(@Nullable CorrelationHeader correlation) {
    return new Batch(this, correlation);
  }

  void sendRecord(
      Action action, byte[] payload, @Nullable List<Header> headers, Callback callback) {
    String topic = topicNames.get(action.type().getTopic().ordinal());
    String key = action.key();
    var record =
        new ProducerRecord<>(
            topic,
            ShardPartitioner.computeShard(key, shardCount),
            key.getBytes(UTF_8),
            payload,
            headers);
    try {
      var unused = kafkaProducer.send(record, callback);
    } catch (KafkaException e) {
      // KafkaProducer passes some failures to the callback and throws the others.
      callback.onCompletion(null, e);
    }
  }

  Unusable translateException(Exception cause) {
    return cause instanceof BufferExhaustedException
        ? new Unusable(
            "the send buffer is full (bufferBytes=%d, block=%d ms): Kafka at %s is unavailable or slow"
                .formatted(tuning.bufferBytes(), tuning.block().toMillis(), access),
            cause)
        : EventLog.translateException(access, cause);
  }

  /** Waits for all pending sends. Throws {@link Unusable} if a {@link #send} has failed. */
  public void flush() {
    kafkaProducer.flush();
    throwUnreportedFailure();
  }

  /** Flushes pending sends, then closes the connections. */
  @Override
  public void close() {
    kafkaProducer.close();
    throwUnreportedFailure();
  }

  /**
   * Closes like {@link #close()}, but fails the sends still unacknowledged after {@code timeout}.
   */
  public void close(Duration timeout) {
    kafkaProducer.close(timeout);
    throwUnreportedFailure();
  }

  private void throwUnreportedFailure() {
    Unusable failure = unreportedFailure.getAndSet(null);
    if (failure != null) {
      // Wrap the failure, because try-with-resources cannot add an exception to itself as
      // suppressed.
      throw new Unusable("an event may not have been sent: " + failure.getMessage(), failure);
    }
  }
}
