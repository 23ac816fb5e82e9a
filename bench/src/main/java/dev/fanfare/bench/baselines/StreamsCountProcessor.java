package dev.fanfare.bench.baselines;

import java.time.Duration;
import java.util.Objects;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** The processor of {@link KafkaStreamsBaseline}. */
@SuppressWarnings("NullAway.Init") // Streams calls init before any other method.
final class StreamsCountProcessor implements Processor<byte[], byte[], Void, Void> {
  private static final Duration IDLE_CHECK_INTERVAL = Duration.ofMillis(200);

  private final BaselineEvent event = new BaselineEvent();
  private KeyValueStore<String, Long> sums;
  private KeyValueStore<String, Long> deduplication;
  private long processedCount;
  private long countAtIdleCheck;
  private long countAtCommitRequest;

  @Override
  public void init(ProcessorContext<Void, Void> context) {
    sums = context.getStateStore(KafkaStreamsBaseline.SUMS_STORE);
    deduplication = context.getStateStore(KafkaStreamsBaseline.DEDUPLICATION_STORE);
    context.schedule(
        IDLE_CHECK_INTERVAL, PunctuationType.WALL_CLOCK_TIME, time -> commitIfIdle(context));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    processedCount++;
    event.parseJson(record.value());
    switch (event.type) {
      case CLICK -> {
        if (deduplication.putIfAbsent(event.id, event.timeMillis) == null) {
          incrementSum("clicks:" + event.subject + ":" + event.computeEpochDay(), event.amount);
        }
      }
      case POST -> {
        sums.put("time:" + event.subject, event.timeMillis);
        applyVote();
      }
      case VOTE -> applyVote();
      default -> throw new IllegalArgumentException("unsupported event type " + event.type);
    }
  }

  /**
   * Requests a commit once the input stops, so that a drain's time excludes the commit interval.
   */
  private void commitIfIdle(ProcessorContext<Void, Void> context) {
    if (processedCount == countAtIdleCheck && processedCount != countAtCommitRequest) {
      countAtCommitRequest = processedCount;
      context.commit();
    }
    countAtIdleCheck = processedCount;
  }

  /** Keeps the latest vote by event time. That is idempotent, so vote ids are not stored. */
  private void applyVote() {
    Long postTimeMillis = sums.get("time:" + event.subject);
    if (postTimeMillis == null
        || event.timeMillis - postTimeMillis > BaselineConfig.VOTING_WINDOW_MILLIS) {
      return;
    }
    String ballotKey = event.subject + ":" + event.user;
    long previous = Objects.requireNonNullElse(deduplication.get(ballotKey), PackedBallots.NO_VOTE);
    if (PackedBallots.getTimeMillis(previous) < event.timeMillis) {
      deduplication.put(ballotKey, PackedBallots.packBallot(event.timeMillis, event.amount));
      incrementSum("votes:" + event.subject, event.amount - PackedBallots.getValue(previous));
    }
  }

  private void incrementSum(String key, int increment) {
    sums.put(key, Objects.requireNonNullElse(sums.get(key), 0L) + increment);
  }
}
