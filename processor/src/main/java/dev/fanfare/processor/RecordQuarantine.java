package dev.fanfare.processor;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.write.FencedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/**
 * The records of one shard whose rule or effect has thrown. It outlives the {@link BatchApplier}
 * that failed, so that the next one rejects those records instead of applying them. It is not
 * stored: a new owner, or a rebuild, encounters the same exception.
 */
final class RecordQuarantine {
  private static final int MAX_CAUSE_CHARS = 300;

  /** Identifies a Kafka record, one effect of a relay record, or a replayed pending event. */
  private record RecordId(RecordOrigin origin, RecordOrigin location, long effectSequence) {
    static RecordId of(InputRecord input) {
      return new RecordId(
          input.getOrigin(),
          input.getLocation(),
          input.envelope == null ? -1 : input.envelope.sequence());
    }
  }

  private final Map<RecordId, Refusal> rejections = new HashMap<>();

  /** The records of a failed batch load. They load their state individually. */
  private final Set<RecordId> excludedFromPrefetch = new HashSet<>();

  /** The rejected records that the next commit includes. */
  private final List<RecordId> uncommitted = new ArrayList<>();

  /** Returns the rejection for {@code failure}, or rethrows it if a record is not its cause. */
  static Refusal toRejection(Throwable failure) {
    if (failure instanceof FencedException
        || failure instanceof ShardHaltedException
        || failure instanceof KafkaException) {
      throw (RuntimeException) failure;
    }
    String cause = failure.toString();
    return new Refusal(
        Code.INTERNAL_ERROR,
        "the record was skipped because processing it threw %s; report this bug, and run `fanfare rebuild` once it is fixed"
            .formatted(cause.substring(0, Math.min(cause.length(), MAX_CAUSE_CHARS))));
  }

  /** Quarantines {@code input}, and returns the exception for the caller to throw. */
  RecordFailedException addFailedRecord(InputRecord input, Throwable failure) {
    Refusal rejection = toRejection(failure);
    rejections.put(RecordId.of(input), rejection);
    return new RecordFailedException(
        input.getOrigin().formatPosition() + ": " + rejection.getMessage(), failure);
  }

  /**
   * Excludes {@code inputs} from prefetching, so that the next attempt attributes {@code failure}
   * to one of them. Returns the exception for the caller to throw.
   */
  RecordFailedException addFailedPrefetch(List<InputRecord> inputs, Throwable failure) {
    var unused = toRejection(failure);
    excludedFromPrefetch.addAll(inputs.stream().map(RecordId::of).toList());
    return new RecordFailedException(
        "prefetching for %d records failed".formatted(inputs.size()), failure);
  }

  /** Returns the elements of {@code inputs} whose state may be loaded in one batch. */
  List<InputRecord> filterPrefetchable(List<InputRecord> inputs) {
    return excludedFromPrefetch.isEmpty()
        ? inputs
        : inputs.stream()
            .filter(input -> !excludedFromPrefetch.contains(RecordId.of(input)))
            .toList();
  }

  /** Turns the quarantined records among the decoded {@code inputs} into rejections. */
  void rejectQuarantined(List<InputRecord> inputs) {
    if (rejections.isEmpty()) {
      return;
    }
    for (InputRecord input : inputs) {
      Refusal rejection = rejections.get(RecordId.of(input));
      if (rejection != null) {
        input.decoded = null;
        input.effect = null;
        input.refusal = rejection;
      }
    }
  }

  /** Notes that the rejection of {@code input} is part of the next commit. */
  void markSkipped(InputRecord input) {
    uncommitted.add(RecordId.of(input));
  }

  /** Returns true if a commit should follow now, so that a later failure repeats little work. */
  boolean hasUncommittedSkips() {
    return !uncommitted.isEmpty();
  }

  /** Removes the records that a commit has just passed. */
  void releaseCommitted(Checkpoint checkpoint) {
    uncommitted.forEach(rejections::remove);
    uncommitted.clear();
    if (checkpoint.releasing() == null) {
      excludedFromPrefetch.removeIf(
          id ->
              id.location().offset() >= 0
                  && id.location().offset() + 1 < checkpoint.getOffset(id.location().topic()));
    }
  }

  /** Discards the skips of an attempt that was not committed. */
  void discardUncommittedSkips() {
    uncommitted.clear();
  }
}
