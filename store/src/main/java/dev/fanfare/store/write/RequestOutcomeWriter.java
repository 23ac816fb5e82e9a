package dev.fanfare.store.write;

import dev.fanfare.events.Json;
import dev.fanfare.events.Refusal;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.status.OutcomeCounter;
import dev.fanfare.store.status.RequestOutcomeReader;
import dev.fanfare.store.status.RequestProgress;
import dev.fanfare.store.write.CommandBatch.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Accumulates one commit's outcomes for one correlation id. {@link RequestOutcomeReader} reads
 * them.
 */
public final class RequestOutcomeWriter {
  private final OutcomeCounter counts = new OutcomeCounter();
  private final List<byte[]> rejections = new ArrayList<>();
  private final Map<String, Long> progressCounts = new HashMap<>();
  private final long correlationId;
  private final int ttlSeconds;
  private final int maxRejectionDetails;

  RequestOutcomeWriter(long correlationId, int ttlSeconds, int maxRejectionDetails) {
    this.correlationId = correlationId;
    this.ttlSeconds = ttlSeconds;
    this.maxRejectionDetails = maxRejectionDetails;
  }

  public void addOutcome(Outcome outcome, long count) {
    counts.addOutcome(outcome, count);
  }

  /** Increments a field of {@link RequestProgress}. */
  public void incrementProgress(String field) {
    progressCounts.merge(field, 1L, Long::sum);
  }

  public void addRejection(long index, Refusal refusal) {
    counts.addRejection(refusal.code(), 1);
    if (rejections.size() < maxRejectionDetails) {
      rejections.add(
          Json.write(
              new RequestOutcomeReader.RejectionDetail(
                  index, refusal.code(), refusal.getMessage())));
    }
  }

  void writeChanges(ShardKeys keys, CommandBatch commands) {
    counts.forEachField(
        (field, count) ->
            commands.addCommand(Opcode.HINCRBY, keys.getOutcomesKey(correlationId), field, count));
    progressCounts.forEach(
        (field, count) ->
            commands.addCommand(
                Opcode.HINCRBY, keys.getOutcomesKey(correlationId), field, (long) count));
    commands.addCommand(Opcode.EXPIRE, keys.getOutcomesKey(correlationId), ttlSeconds);
    if (!rejections.isEmpty()) {
      commands.begin(Opcode.RPUSH, keys.getRejectionsKey(correlationId));
      rejections.forEach(commands::addArgument);
      commands.addCommand(
          Opcode.LTRIM, keys.getRejectionsKey(correlationId), 0, maxRejectionDetails - 1);
      commands.addCommand(Opcode.EXPIRE, keys.getRejectionsKey(correlationId), ttlSeconds);
    }
  }
}
