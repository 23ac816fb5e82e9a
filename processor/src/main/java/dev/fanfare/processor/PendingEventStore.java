package dev.fanfare.processor;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.processor.ProcessorSchema.PendingRange;
import dev.fanfare.store.Checkpoint.Position;
import dev.fanfare.store.write.ShardState;
import java.util.ArrayList;
import java.util.List;

/** Buffers events that arrived before their post, in arrival order, until the post arrives. */
final class PendingEventStore {
  private static final int EVENTS_PER_PAGE = 1000;
  private static final int MAX_PAGE_BYTES = 256 * 1024;
  private static final PendingRange EMPTY = new PendingRange(0, 0);

  private final ShardState state;

  PendingEventStore(ShardState state) {
    this.state = state;
  }

  void prefetch(String key) {
    state.prefetch(ProcessorSchema.PENDING_RANGES, SHARD, key);
  }

  boolean hasEvents(String key) {
    return state.get(ProcessorSchema.PENDING_RANGES, SHARD, key) != null;
  }

  void addEvent(String key, InputRecord input) {
    PendingRange range = state.getOrDefault(ProcessorSchema.PENDING_RANGES, SHARD, key, EMPTY);
    PendingEventRecord pending =
        new PendingEventRecord(
            input.topic,
            input.streamTimeMillis,
            input.getOrigin(),
            input.correlation,
            input.format,
            input.value);
    state.put(ProcessorSchema.PENDING_EVENTS, key, Long.toString(range.end()), pending);
    state.put(
        ProcessorSchema.PENDING_RANGES,
        SHARD,
        key,
        new PendingRange(range.start(), range.end() + 1));
  }

  /** Removes and returns the oldest page of events. All must be applied before the next commit. */
  List<InputRecord> removeOldestPage(String key) {
    PendingRange range = state.getOrDefault(ProcessorSchema.PENDING_RANGES, SHARD, key, EMPTY);
    long end = Math.min(range.end(), range.start() + EVENTS_PER_PAGE);
    for (long sequence = range.start(); sequence < end; sequence++) {
      state.prefetch(ProcessorSchema.PENDING_EVENTS, key, Long.toString(sequence));
    }
    List<InputRecord> page = new ArrayList<>();
    long sequence = range.start();
    for (int pageBytes = 0; sequence < end && pageBytes < MAX_PAGE_BYTES; sequence++) {
      PendingEventRecord pending =
          state.get(ProcessorSchema.PENDING_EVENTS, key, Long.toString(sequence));
      if (pending == null) {
        throw new ShardHaltedException(
            "pending event %d of post %s is missing from Redis; run `fanfare rebuild`"
                .formatted(sequence, key));
      }
      state.put(ProcessorSchema.PENDING_EVENTS, key, Long.toString(sequence), null);
      InputRecord input =
          new InputRecord(
              pending.topic(),
              new Position(0, -1, pending.streamTimeMillis(), pending.origin().arrivalMillis(), 0));
      input.format = pending.format();
      input.value = pending.value();
      input.correlation = pending.correlation();
      input.firstOrigin = pending.origin();
      page.add(input);
      pageBytes += input.value.length;
    }
    state.put(
        ProcessorSchema.PENDING_RANGES,
        SHARD,
        key,
        sequence == range.end() ? null : new PendingRange(sequence, range.end()));
    return page;
  }
}
