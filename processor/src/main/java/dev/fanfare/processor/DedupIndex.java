package dev.fanfare.processor;

import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.log.DedupLog;
import dev.fanfare.processor.ProcessorSchema.DedupDayState;
import dev.fanfare.store.write.ShardState;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The 64-bit hashes of the event ids that a shard has applied. Redis stores them in chunks per
 * topic and event day, so that a day expires as a unit. The heap has one set for all days, so that
 * a duplicate is detected regardless of its event time. When that set is full, new ids go to the
 * {@link DedupSpillStore}.
 *
 * <p>An event without a time cannot be recognized as late, so its id must outlive its day. Such ids
 * have their own days, by arrival time, which move to the spill store when other days would expire.
 */
final class DedupIndex {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final int IDS_PER_CHUNK = 1 << 19;
  private static final int SPILLED_IDS_PER_COMMIT = 10_000;
  private static final float LOAD_FACTOR = 0.8f;
  private static final int HEAP_BYTES_PER_FILTER_BYTE = 8;
  private static final int MAX_SLOTS = 1 << 29;

  /** The mutable form of a {@link DedupDayState}. */
  private static final class MutableDedupDay {
    final Topic topic;
    final boolean untimed;
    final long epochDay;
    final LongArrayList uncommittedIds = new LongArrayList();
    long start;
    long end;
    int spillSerial;
    long lastAppendTimeMillis;
    boolean expired;

    MutableDedupDay(Topic topic, boolean untimed, long epochDay) {
      this.topic = topic;
      this.untimed = untimed;
      this.epochDay = epochDay;
    }

    String getChunkId(long index) {
      return formatEntityId(topic, untimed) + ":" + epochDay + ":" + index / IDS_PER_CHUNK;
    }

    boolean hasResidentIds() {
      return end > start || !uncommittedIds.isEmpty();
    }

    boolean hasIds() {
      return hasResidentIds() || spillSerial > 0;
    }
  }

  private final ShardState state;
  private final DedupSpillStore spill;
  private final int capacity;
  private final Map<Topic, Long2ObjectMap<MutableDedupDay>> days = new EnumMap<>(Topic.class);
  private final Set<MutableDedupDay> dirtyDays = new HashSet<>();

  /** Per topic, a lower bound for the earliest expiry time of its days. */
  private final long[] nextExpiryMillis = new long[Topic.ALL.size()];

  private IdHashSet residentIds = new IdHashSet(0, LOAD_FACTOR);
  private int lastSerial;
  private @Nullable MutableDedupDay lastDirtyDay;

  DedupIndex(ShardState state, long heapBytes) {
    this.state = state;
    spill = new DedupSpillStore(state, heapBytes / HEAP_BYTES_PER_FILTER_BYTE);
    long slots = Long.highestOneBit(Math.min(MAX_SLOTS, Math.max(2, heapBytes / Long.BYTES)));
    capacity = (int) (slots * (double) LOAD_FACTOR) - 1;
  }

  /**
   * Loads the stored ids. Ids beyond this owner's capacity, stored by an owner with a larger heap,
   * are spilled.
   *
   * @param commit commits the shard; called after each batch of spilled ids
   */
  void loadIds(Runnable commit) {
    List<MutableDedupDay> storedDays = new ArrayList<>();
    for (Topic topic : Topic.INPUTS) {
      for (boolean untimed : new boolean[] {false, true}) {
        state
            .getAll(ProcessorSchema.DEDUP_DAYS, formatEntityId(topic, untimed))
            .forEach(
                (epochDay, stored) ->
                    storedDays.add(
                        restoreDay(
                            getOrCreateDay(topic, untimed, Long.parseLong(epochDay)), stored)));
      }
    }
    spill.loadFilter(commit);
    long storedIdCount = storedDays.stream().mapToLong(day -> day.end - day.start).sum();
    residentIds = new IdHashSet((int) Math.min(capacity, storedIdCount), LOAD_FACTOR);
    for (MutableDedupDay day : storedDays) {
      long maxResidentEnd = day.start + capacity - residentIds.size();
      while (day.end > maxResidentEnd) {
        long from = Math.max(maxResidentEnd, day.end - SPILLED_IDS_PER_COMMIT);
        readIds(day, from, day.end, id -> spillId(day, id));
        deleteChunks(day, from, day.end);
        day.end = from;
        dirtyDays.add(day);
        commit.run();
      }
      readIds(day, day.start, day.end, residentIds::add);
    }
  }

  private MutableDedupDay restoreDay(MutableDedupDay day, DedupDayState stored) {
    day.start = stored.start();
    day.end = stored.end();
    day.spillSerial = stored.spillSerial();
    day.lastAppendTimeMillis = stored.lastAppendTimeMillis();
    day.expired = stored.expired();
    lastSerial = Math.max(lastSerial, Math.abs(day.spillSerial));
    if (day.spillSerial > 0) {
      spill.retainSerial(day.spillSerial, day.untimed);
    }
    return day;
  }

  private Long2ObjectMap<MutableDedupDay> getDays(Topic topic) {
    return days.computeIfAbsent(topic, unused -> new Long2ObjectOpenHashMap<>());
  }

  private static String formatEntityId(Topic topic, boolean untimed) {
    return untimed ? topic + ":untimed" : topic.toString();
  }

  static long computeEpochDay(TimestampedEvent<?> event) {
    return Math.floorDiv(event.timeMillis(), DAY_MILLIS);
  }

  static long computeDayKey(boolean untimed, long epochDay) {
    return epochDay * 2 + (untimed ? 1 : 0);
  }

  private MutableDedupDay getOrCreateDay(Topic topic, boolean untimed, long epochDay) {
    long key = computeDayKey(untimed, epochDay);
    MutableDedupDay day = getDays(topic).get(key);
    if (day == null) {
      day = new MutableDedupDay(topic, untimed, epochDay);
      getDays(topic).put(key, day);
    }
    return day;
  }

  private void readIds(MutableDedupDay day, long from, long to, LongConsumer id) {
    for (long position = from; position < to; ) {
      long count = Math.min(to - position, IDS_PER_CHUNK - position % IDS_PER_CHUNK);
      byte[] bytes =
          state.readCommittedRange(
              ProcessorSchema.DEDUP_IDS,
              day.getChunkId(position),
              position % IDS_PER_CHUNK * Long.BYTES,
              count * Long.BYTES);
      if (bytes.length != count * Long.BYTES) {
        throw new ShardHaltedException(
            "dedup chunk %s in Redis is truncated: read %d of %d bytes; run `fanfare rebuild`"
                .formatted(day.getChunkId(position), bytes.length, count * Long.BYTES));
      }
      for (LongBuffer ids = ByteBuffer.wrap(bytes).asLongBuffer(); ids.hasRemaining(); ) {
        id.accept(ids.get());
      }
      position += count;
    }
  }

  /**
   * Deletes the chunks that start in [{@code from}, {@code to}) and returns the start index of the
   * next chunk.
   */
  private long deleteChunks(MutableDedupDay day, long from, long to) {
    long position = (from + IDS_PER_CHUNK - 1) / IDS_PER_CHUNK * IDS_PER_CHUNK;
    for (; position < to; position += IDS_PER_CHUNK) {
      state.delete(ProcessorSchema.DEDUP_IDS, day.getChunkId(position));
    }
    return position;
  }

  /** Prefetches the state that {@link #contains} reads. */
  void prefetch(long id) {
    if (!spill.isEmpty() && !residentIds.contains(id)) {
      spill.prefetch(id);
    }
  }

  boolean contains(long id) {
    return residentIds.contains(id) || (!spill.isEmpty() && spill.contains(id));
  }

  /** Returns true if {@code event} has a time, and any ids of that day have been purged. */
  boolean isDayExpired(Topic topic, TimestampedEvent<?> event) {
    MutableDedupDay day = getDays(topic).get(computeDayKey(false, computeEpochDay(event)));
    return day != null && day.expired && event.hasExplicitTime();
  }

  void add(Topic topic, TimestampedEvent<?> event, long id) {
    addToDay(touchDay(topic, event), id);
  }

  /**
   * Adds ids of 0.1's view, which did not record whether their events had a time. They are retained
   * like ids without one. The day of the timed ids gets a marker id, so that it still expires.
   */
  void addConvertedIds(Topic topic, DedupLog.IdBlock block) {
    MutableDedupDay timedDay = getOrCreateDay(topic, false, block.epochDay());
    MutableDedupDay untimedDay = getOrCreateDay(topic, true, block.epochDay());
    timedDay.expired |= block.expired();
    for (MutableDedupDay day : List.of(timedDay, untimedDay)) {
      day.lastAppendTimeMillis = Math.max(day.lastAppendTimeMillis, block.lastAppendMillis());
      dirtyDays.add(day);
    }
    if (!timedDay.expired && !timedDay.hasIds()) {
      addToDay(timedDay, block.epochDay() * Topic.ALL.size() + topic.ordinal());
    }
    for (LongBuffer ids = ByteBuffer.wrap(block.hashes()).asLongBuffer(); ids.hasRemaining(); ) {
      addToDay(untimedDay, ids.get());
    }
    nextExpiryMillis[topic.ordinal()] = 0;
  }

  private void addToDay(MutableDedupDay day, long id) {
    // After a day has spilled, its last chunk may extend past day.end, so it must not be appended
    // to.
    if (residentIds.size() < capacity && day.spillSerial <= 0) {
      residentIds.add(id);
      day.uncommittedIds.add(id);
    } else {
      spillId(day, id);
    }
  }

  private void spillId(MutableDedupDay day, long id) {
    spill.add(id, getOrCreateSerial(day));
  }

  private int getOrCreateSerial(MutableDedupDay day) {
    if (day.spillSerial <= 0) {
      day.spillSerial = ++lastSerial;
      spill.retainSerial(day.spillSerial, day.untimed);
    }
    return day.spillSerial;
  }

  /** Extends the retention of the event's day. Every event with an id does, duplicates included. */
  void extendRetention(Topic topic, TimestampedEvent<?> event) {
    touchDay(topic, event);
  }

  private MutableDedupDay touchDay(Topic topic, TimestampedEvent<?> event) {
    long epochDay = computeEpochDay(event);
    MutableDedupDay day = lastDirtyDay;
    if (day == null
        || day.topic != topic
        || day.epochDay != epochDay
        || day.untimed == event.hasExplicitTime()) {
      day = getOrCreateDay(topic, !event.hasExplicitTime(), epochDay);
      dirtyDays.add(day);
      lastDirtyDay = day;
    }
    day.lastAppendTimeMillis = Math.max(day.lastAppendTimeMillis, event.getRetentionStartMillis());
    nextExpiryMillis[topic.ordinal()] =
        Math.min(nextExpiryMillis[topic.ordinal()], computeEvictionMillis(day));
    return day;
  }

  /** Returns when the ids of {@code day} leave the heap. That is never after they expire. */
  private long computeEvictionMillis(MutableDedupDay day) {
    long evictionMillis =
        computeDeadlineMillis(
            day.epochDay, day.lastAppendTimeMillis, state.getSettings().getDedupRetentionMillis());
    return day.untimed ? Math.min(evictionMillis, computeExpiryMillis(day)) : evictionMillis;
  }

  private long computeExpiryMillis(MutableDedupDay day) {
    return computeExpiryMillis(
        state.getSettings(), day.untimed, day.epochDay, day.lastAppendTimeMillis);
  }

  /** Returns the stream time after which the ids of a day are purged. */
  static long computeExpiryMillis(
      Settings settings, boolean untimed, long epochDay, long lastAppendTimeMillis) {
    long retentionMillis =
        untimed ? settings.getUntimedIdRetentionMillis() : settings.getDedupRetentionMillis();
    return retentionMillis == 0
        ? Long.MAX_VALUE
        : computeDeadlineMillis(epochDay, lastAppendTimeMillis, retentionMillis);
  }

  /** Returns the end of a retention period, which is never before the end of {@code epochDay}. */
  private static long computeDeadlineMillis(
      long epochDay, long lastAppendTimeMillis, long retentionMillis) {
    return Math.max(lastAppendTimeMillis + retentionMillis, (epochDay + 1) * DAY_MILLIS);
  }

  private long computeNextTransitionMillis(MutableDedupDay day) {
    return day.hasResidentIds() ? computeEvictionMillis(day) : computeExpiryMillis(day);
  }

  private Stream<MutableDedupDay> streamRetainedDays(Topic topic) {
    return getDays(topic).values().stream().filter(MutableDedupDay::hasIds);
  }

  /** Returns true if a day must be purged before applying a record at {@code streamTimeMillis}. */
  boolean hasDaysToExpire(Topic topic, long streamTimeMillis) {
    if (streamTimeMillis > nextExpiryMillis[topic.ordinal()]) {
      nextExpiryMillis[topic.ordinal()] =
          streamRetainedDays(topic)
              .mapToLong(this::computeNextTransitionMillis)
              .min()
              .orElse(Long.MAX_VALUE);
    }
    return streamTimeMillis > nextExpiryMillis[topic.ordinal()];
  }

  /**
   * Purges or spills the days that are due before {@code streamTimeMillis}. Call only directly
   * after a commit.
   */
  void expireDays(Topic topic, long streamTimeMillis, Runnable commit) {
    boolean serialExpired = false;
    for (MutableDedupDay day :
        streamRetainedDays(topic)
            .filter(it -> streamTimeMillis > computeNextTransitionMillis(it))
            .toList()) {
      if (streamTimeMillis > computeExpiryMillis(day)) {
        serialExpired |= day.spillSerial > 0;
        spill.expireSerial(day.spillSerial);
        day.spillSerial = -Math.abs(day.spillSerial);
        day.expired = true;
      } else {
        copyToSpillStore(day, commit);
      }
      readIds(day, day.start, day.end, residentIds::remove);
      // Any later ids of this day start a new chunk.
      day.start = deleteChunks(day, day.start, day.end);
      day.end = day.start;
      dirtyDays.add(day);
    }
    if (serialExpired) {
      spill.purgeExpiredEntries(commit);
    }
  }

  /**
   * Copies the resident ids of {@code day}. After a crash, the next owner copies them again, which
   * is harmless.
   */
  private void copyToSpillStore(MutableDedupDay day, Runnable commit) {
    int serial = getOrCreateSerial(day);
    dirtyDays.add(day);
    for (long from = day.start; from < day.end; from += IDS_PER_CHUNK) {
      LongArrayList ids = new LongArrayList();
      readIds(day, from, Math.min(day.end, from + IDS_PER_CHUNK), ids::add);
      spill.addAll(ids.toLongArray(), serial, commit);
    }
  }

  /** Estimates what {@link #stageChanges} adds to {@link ShardState#estimateCommitCost}. */
  int estimateCommitCost() {
    return 3 * dirtyDays.size() + 2 * spill.countChangedKeys();
  }

  /** Writes the uncommitted changes to the shard state. The caller must commit next. */
  void stageChanges() {
    for (MutableDedupDay day : dirtyDays) {
      for (int from = 0; from < day.uncommittedIds.size(); ) {
        int count =
            (int)
                Math.min(day.uncommittedIds.size() - from, IDS_PER_CHUNK - day.end % IDS_PER_CHUNK);
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
        bytes.asLongBuffer().put(day.uncommittedIds.elements(), from, count);
        state.append(ProcessorSchema.DEDUP_IDS, day.getChunkId(day.end), bytes.array());
        day.end += count;
        from += count;
      }
      day.uncommittedIds.clear();
      day.uncommittedIds.trim();
      DedupDayState stored =
          new DedupDayState(
              day.start, day.end, day.spillSerial, day.lastAppendTimeMillis, day.expired);
      state.put(
          ProcessorSchema.DEDUP_DAYS,
          formatEntityId(day.topic, day.untimed),
          Long.toString(day.epochDay),
          stored);
    }
    spill.stageChanges();
    dirtyDays.clear();
    lastDirtyDay = null;
  }

  /** Prepares the heap lookups of {@code ids}. */
  void preloadSlots(long[] ids) {
    residentIds.preloadSlots(ids);
  }

  /** Returns true if {@code id} is known to be a duplicate without a read. */
  boolean isResident(long id) {
    return residentIds.contains(id);
  }
}
