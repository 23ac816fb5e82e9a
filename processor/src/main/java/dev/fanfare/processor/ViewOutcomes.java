package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.NamespaceStore;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

/**
 * The records that the active generation has rejected, or has buffered until their post arrives.
 */
final class ViewOutcomes {
  /** The outcome of an event that passed validation, as far as it affects the event's id. */
  enum IdOutcome {
    /** Applied, or dropped as a duplicate. */
    ACCEPTED,
    PENDING,
    /** Rejected on arrival or after it was pending, even if a redrive was accepted later. */
    REJECTED
  }

  private final LongSet pendingPositions = new LongOpenHashSet();
  private final LongSet rejectedPositions = new LongOpenHashSet();

  static ViewOutcomes fetchOutcomes(EventLog log, NamespaceStore store, Generation generation) {
    ViewOutcomes outcomes = new ViewOutcomes();
    // In this order, because a pending event can be rejected in between.
    PendingEventReader.forEachEvent(
        store, pending -> outcomes.pendingPositions.add(packPosition(pending.origin())));
    log.scanDeadLetters(
        generation,
        (key, rejected) -> outcomes.rejectedPositions.add(packPosition(rejected.origin())),
        key -> {});
    return outcomes;
  }

  IdOutcome getOutcome(InputRecord input) {
    long position = packPosition(input.getOrigin());
    return rejectedPositions.contains(position)
        ? IdOutcome.REJECTED
        : pendingPositions.contains(position) ? IdOutcome.PENDING : IdOutcome.ACCEPTED;
  }

  /** Packs 44 bits of offset, 16 of partition and 4 of topic. */
  private static long packPosition(RecordOrigin origin) {
    return (origin.offset() << 20) ^ ((long) origin.partition() << 4) ^ origin.topic().ordinal();
  }
}
