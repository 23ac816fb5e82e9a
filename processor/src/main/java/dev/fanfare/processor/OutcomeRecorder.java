package dev.fanfare.processor;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.DeadLetterRecord;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.OutcomeCounter;
import dev.fanfare.store.write.RequestOutcomeWriter;
import dev.fanfare.store.write.ShardState;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Records each event's outcome in the shard's totals, in its request's outcomes and, if it is
 * rejected, in the rejects topic.
 */
final class OutcomeRecorder {
  /** Caps the TTL that a correlation header requests, because any sender can write the header. */
  private static final int MAX_OUTCOME_TTL_SECONDS = 7 * 24 * 3600;

  /**
   * How far a broker's clock may trail this one before a historical record's outcome is omitted.
   */
  private static final long MAX_BROKER_SKEW_MILLIS = Duration.ofHours(1).toMillis();

  private final ShardState state;
  private final Outbox outbox;
  private final Generation generation;
  private final ProcessingListener listener;
  private final OutcomeTotals initialTotals;
  private final OutcomeCounter counts = new OutcomeCounter();
  private long nowMillis = System.currentTimeMillis();

  OutcomeRecorder(
      ShardState state,
      Outbox outbox,
      Generation generation,
      ProcessingListener listener,
      OutcomeTotals initialTotals) {
    this.state = state;
    this.outbox = outbox;
    this.generation = generation;
    this.listener = listener;
    this.initialTotals = initialTotals;
  }

  void recordOutcome(InputRecord input, Outcome outcome, long count) {
    counts.addOutcome(outcome, count);
    recordRequestOutcome(input, outcome, count);
  }

  /** Records {@code outcome} only for the sender of {@code input}, not in the shard's totals. */
  void recordRequestOutcome(InputRecord input, Outcome outcome, long count) {
    RequestOutcomeWriter outcomeWriter = findOutcomeWriter(input);
    if (outcomeWriter != null) {
      outcomeWriter.addOutcome(outcome, count);
    }
  }

  void recordRejection(InputRecord input, Refusal refusal) {
    // A redriven event was already counted when it was first rejected.
    if (!input.redriven) {
      counts.addRejection(refusal.code(), 1);
    }
    RequestOutcomeWriter outcomeWriter = findOutcomeWriter(input);
    if (outcomeWriter != null && input.correlation != null && input.envelope == null) {
      outcomeWriter.addRejection(input.correlation.index(), refusal);
    }
    if (refusal.code().isRetriable() && !input.redriven) {
      state.put(
          ProcessorSchema.REDRIVABLE, SHARD, input.getOrigin().formatPosition(), refusal.code());
    }
    if (listener.shouldWriteDeadLetters()) {
      outbox.send(createDeadLetter(input, refusal));
    }
  }

  private ProducerRecord<byte[], byte[]> createDeadLetter(InputRecord input, Refusal refusal) {
    EffectBatch.EffectEnvelope envelope = input.envelope;
    if (envelope == null) {
      return DeadLetterRecord.createRecord(generation, input.getOrigin(), input.value, refusal);
    }
    String source = envelope.batchOrigin().formatSourcePartition() + "-" + envelope.sequence();
    String description =
        "effect %s, CBOR %s".formatted(source, HexFormat.of().formatHex(input.value));
    return DeadLetterRecord.createRecord(
        generation,
        input.getOrigin(),
        "/" + source,
        description.getBytes(StandardCharsets.UTF_8),
        refusal);
  }

  /** Returns null unless a sender is waiting for {@code input}. */
  @Nullable EffectTracker createEffectTracker(InputRecord input) {
    CorrelationHeader correlation = input.correlation;
    if (correlation == null || !correlation.awaited()) {
      return null;
    }
    RequestOutcomeWriter outcomeWriter = findOutcomeWriter(input);
    return outcomeWriter == null ? null : new EffectTracker(correlation, outcomeWriter);
  }

  void prefetchRedrive(InputRecord input) {
    state.prefetch(ProcessorSchema.REDRIVABLE, SHARD, input.getOrigin().formatPosition());
  }

  /** Returns true if the redriven event is currently rejected in this generation. */
  boolean isRedrivable(InputRecord input) {
    return state.get(ProcessorSchema.REDRIVABLE, SHARD, input.getOrigin().formatPosition()) != null;
  }

  /** Reverses the rejection of an accepted redrive, so that later redrives are duplicates. */
  void recordRedrive(InputRecord input) {
    counts.addRedrive(
        Objects.requireNonNull(
            state.get(ProcessorSchema.REDRIVABLE, SHARD, input.getOrigin().formatPosition())));
    state.put(ProcessorSchema.REDRIVABLE, SHARD, input.getOrigin().formatPosition(), null);
    if (listener.shouldWriteDeadLetters()) {
      outbox.send(DeadLetterRecord.createTombstone(generation, input.getOrigin()));
    }
  }

  /** Returns null if the sender requested no outcomes, or their TTL has passed, as in a rebuild. */
  private @Nullable RequestOutcomeWriter findOutcomeWriter(InputRecord input) {
    CorrelationHeader correlation = input.correlation;
    if (correlation == null || correlation.ttlSeconds() <= 0) {
      return null;
    }
    int ttlSeconds = Math.min(correlation.ttlSeconds(), MAX_OUTCOME_TTL_SECONDS);
    if (input.historical
        && input.arrivalMillis + ttlSeconds * 1000L + MAX_BROKER_SKEW_MILLIS < nowMillis) {
      return null;
    }
    return state.getOutcomeWriter(
        correlation.id(),
        ttlSeconds,
        Math.min(correlation.maxListedRejections(), Limits.MAX_EVENTS_PER_REQUEST));
  }

  /** Returns the totals for the next checkpoint. */
  OutcomeTotals computeTotals() {
    nowMillis = System.currentTimeMillis();
    return initialTotals.plus(counts.toTotals());
  }
}
