package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Post;
import dev.fanfare.events.Settings;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.processor.ViewOutcomes.IdOutcome;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Finds the events of one partition that the view drops as duplicates, by following the expiry of
 * {@link DedupIndex}. To bound the heap, the id hashes are divided into slices, and each pass over
 * the partition tracks one slice.
 */
final class DuplicateFinder {
  private static final int ABSENT = 0;

  /** The period of an id whose use is unknown. No event with that id is a duplicate. */
  private static final int UNKNOWN = -1;

  /** The period of a post's id, which never expires. */
  private static final int PERMANENT = 1;

  private final Settings settings;
  private final IdHasher idHasher;
  private final int sliceCount;

  /** By id hash, an index in {@link #expiryTimes}. */
  private final Long2IntOpenHashMap periodsById;

  /** The expiry of each period. A day starts a new one when it gains ids after it has expired. */
  private final LongArrayList expiryTimes = LongArrayList.of(Long.MIN_VALUE, Long.MAX_VALUE);

  private final Long2IntOpenHashMap periodsByDay = new Long2IntOpenHashMap();

  /** The duplicates of the earlier slices, as a sparse bit set of offsets. */
  private final Long2LongOpenHashMap duplicateBits = new Long2LongOpenHashMap();

  private int slice;
  private boolean hasPendingHashes;

  /**
   * Creates a finder for the first pass.
   *
   * @param recordCount an upper bound of the partition's number of records
   * @param maxIdCount the number of ids that one pass may keep on the heap
   */
  DuplicateFinder(Settings settings, String secret, long recordCount, int maxIdCount) {
    this.settings = settings;
    idHasher = new IdHasher(secret);
    sliceCount = Math.toIntExact(1 + recordCount / maxIdCount);
    periodsById = new Long2IntOpenHashMap((int) (recordCount / sliceCount));
  }

  /** Returns true if this pass finds every duplicate. */
  boolean isLastPass() {
    return slice == sliceCount - 1;
  }

  void startNextPass() {
    slice++;
    periodsById.clear();
    periodsByDay.clear();
    expiryTimes.size(PERMANENT + 1);
  }

  /** Extends the retention of the ids of the event's day, and returns the day's period. */
  int extendRetention(InputRecord.DecodedEvent decoded) {
    if (decoded.idHash() == 0) {
      return ABSENT;
    }
    TimestampedEvent<Action> event = decoded.event();
    boolean untimed = !event.hasExplicitTime();
    long epochDay = DedupIndex.computeEpochDay(event);
    long dayKey = DedupIndex.computeDayKey(untimed, epochDay);
    long expiryMillis =
        DedupIndex.computeExpiryMillis(
            settings, untimed, epochDay, event.getRetentionStartMillis());
    int period = periodsByDay.get(dayKey);
    if (event.streamTimeMillis() > expiryTimes.getLong(period)) {
      period = expiryTimes.size();
      periodsByDay.put(dayKey, period);
      expiryTimes.add(expiryMillis);
    } else if (expiryMillis > expiryTimes.getLong(period)) {
      expiryTimes.set(period, expiryMillis);
    }
    return period;
  }

  /**
   * Adds an event that may have used its id in the view, but may not in the next generation. The
   * view's outcomes of later events with that id then predict nothing, so they are all retained.
   */
  void addUncertainEvent(InputRecord.DecodedEvent decoded) {
    long hash = computeHash(decoded);
    if (isInSlice(hash)) {
      periodsById.putIfAbsent(hash, UNKNOWN);
    }
  }

  /** Adds the next event, which had {@code outcome} in the view. Returns true for a duplicate. */
  boolean addEvent(long offset, InputRecord.DecodedEvent decoded, IdOutcome outcome) {
    int period = outcome == IdOutcome.REJECTED ? ABSENT : extendRetention(decoded);
    long hash = computeHash(decoded);
    if (!isInSlice(hash)) {
      return (duplicateBits.get(offset / Long.SIZE) & (1L << offset)) != 0;
    }
    boolean isDuplicate =
        addId(
            hash, decoded.event().action() instanceof Post ? PERMANENT : period, decoded, outcome);
    if (isDuplicate && !isLastPass()) {
      duplicateBits.addTo(offset / Long.SIZE, 1L << offset);
    }
    return isDuplicate;
  }

  private boolean addId(
      long hash, int period, InputRecord.DecodedEvent decoded, IdOutcome outcome) {
    TimestampedEvent<Action> event = decoded.event();
    if (outcome == IdOutcome.REJECTED) {
      if (!decoded.rule().requiresDeduplication(event.action()) && period != PERMANENT) {
        // If it was pending first, the view dropped its copies, which therefore used no id.
        putPendingHash(hash, event, UNKNOWN);
      }
      return false;
    }
    int idPeriod = periodsById.get(hash);
    if (idPeriod == UNKNOWN || isRetained(idPeriod, event)) {
      return idPeriod != UNKNOWN;
    }
    int pendingPeriod =
        hasPendingHashes ? periodsById.get(idHasher.hashPendingEvent(hash, event)) : ABSENT;
    if (pendingPeriod == UNKNOWN || isRetained(pendingPeriod, event)) {
      return pendingPeriod != UNKNOWN;
    }
    if (outcome == IdOutcome.PENDING) {
      putPendingHash(hash, event, period);
    } else {
      periodsById.put(hash, period);
    }
    return false;
  }

  private void putPendingHash(long hash, TimestampedEvent<Action> event, int period) {
    hasPendingHashes = true;
    periodsById.put(idHasher.hashPendingEvent(hash, event), period);
  }

  private boolean isRetained(int period, TimestampedEvent<Action> event) {
    return event.streamTimeMillis() <= expiryTimes.getLong(period);
  }

  /** Returns 0 if the event has no id. A post is identified by its "post" alone. */
  private long computeHash(InputRecord.DecodedEvent decoded) {
    return decoded.event().action() instanceof Post post
        ? idHasher.hashId(post, post.post())
        : decoded.idHash();
  }

  private boolean isInSlice(long hash) {
    return hash != 0 && (sliceCount == 1 || Math.floorMod(hash, sliceCount) == slice);
  }
}
