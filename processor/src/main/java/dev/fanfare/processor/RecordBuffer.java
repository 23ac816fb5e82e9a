package dev.fanfare.processor;

import dev.fanfare.events.Topic;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.store.Checkpoint.Position;
import dev.fanfare.store.Heartbeat.Lag;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Buffers the fetched records of one shard, in one queue per topic. It merges the queues by arrival
 * time, so that a rebuild applies records in nearly the original order.
 */
final class RecordBuffer {
  /**
   * How far one topic's arrival time may exceed that of a topic with unfetched records. Rules that
   * span topics commute within a much larger skew, because the minimum retention is one day.
   */
  private static final long MAX_SKEW_MILLIS = Duration.ofHours(1).toMillis();

  /**
   * Bounds the records that are decoded at once, since a JSON tree is many times larger than its
   * text.
   */
  private static final int MAX_SLICE_VALUE_BYTES = 256 * 1024;

  private static final int RECORD_OVERHEAD_BYTES = 250;
  private static final int BACKLOG_THRESHOLD_BYTES = 160 * 1024;
  private static final long UNKNOWN = -1;

  private static final class PartitionQueue {
    final Deque<InputRecord> records = new ArrayDeque<>();
    long bytes;
    final PartitionClock clock = new PartitionClock();
    long unfetchedCount = UNKNOWN;
    boolean reachedEnd;
    int prioritizedCount;
  }

  private final PartitionQueue[] queues = new PartitionQueue[Topic.ALL.size()];

  private boolean rewindRequested;

  RecordBuffer() {
    Arrays.setAll(queues, topic -> new PartitionQueue());
  }

  synchronized void restoreClock(Topic topic, Position position) {
    queues[topic.ordinal()].clock.restoreState(position);
  }

  /**
   * Adds the records of one fetch. {@code next} may be past the last record, because transaction
   * markers and aborted records have offsets.
   */
  synchronized void addRecords(
      Topic topic, List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next) {
    PartitionQueue queue = queues[topic.ordinal()];
    long nextRecordOffset = -1;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      queue.clock.observeTimestamp(record.timestamp());
      enqueueRecord(
          queue, new InputRecord(topic, record, queue.clock.getArrivalMillis(), queue.clock));
      nextRecordOffset = record.offset() + 1;
    }
    if (next.offset() > nextRecordOffset) {
      enqueueRecord(
          queue,
          new InputRecord(
              topic, queue.clock.toPosition(next.offset(), next.leaderEpoch().orElse(-1))));
    }
  }

  /**
   * Adds the records of one fetch from an added partition. They advance the stream time only where
   * they are forwarded to.
   */
  synchronized void addRecordsOfAddedPartition(
      Topic topic, int partition, List<ConsumerRecord<byte[], byte[]>> records, long nextOffset) {
    PartitionQueue queue = queues[topic.ordinal()];
    List<InputRecord> inputs = new ArrayList<>();
    records.forEach(
        record -> inputs.add(new InputRecord(topic, record, record.timestamp(), queue.clock)));
    inputs.add(new InputRecord(topic, queue.clock.toPosition(nextOffset, -1)));
    for (InputRecord input : inputs) {
      input.addedPartition = partition;
      enqueueRecord(queue, input);
    }
  }

  private static void enqueueRecord(PartitionQueue queue, InputRecord input) {
    input.mergeTimeMillis = queue.clock.getArrivalMillis();
    input.historical = !queue.reachedEnd;
    // A rebuild keeps the original order. An awaited request may depend on any effect.
    if (queue.reachedEnd
        && (input.topic == Topic.RELAY
            || (input.headers != null && CorrelationHeader.isAwaitedRecord(input.headers)))) {
      input.prioritized = true;
      queue.prioritizedCount++;
    }
    InputRecord previous = queue.records.peekLast();
    if (previous != null && previous.mergeTimeMillis > input.mergeTimeMillis) {
      // The clock was corrected. A record with a future timestamp must not block its successors.
      for (InputRecord queued : queue.records) {
        queued.mergeTimeMillis = Math.min(queued.mergeTimeMillis, input.mergeTimeMillis);
      }
    }
    queue.records.add(input);
    queue.bytes += estimateHeapBytes(input);
  }

  private static int estimateHeapBytes(InputRecord input) {
    return input.value.length + RECORD_OVERHEAD_BYTES;
  }

  /** Sets the number of records in Kafka after the buffered ones, and wakes the shard's thread. */
  synchronized void setUnfetchedCount(Topic topic, long records) {
    queues[topic.ordinal()].unfetchedCount = records;
    queues[topic.ordinal()].reachedEnd |= records == 0;
    notifyAll();
  }

  synchronized boolean isUnfetchedCountKnown(Topic topic) {
    return queues[topic.ordinal()].unfetchedCount != UNKNOWN;
  }

  /**
   * Returns true if the queue of {@code topic} exceeds {@code maxQueueBytes} divided by the number
   * of non-empty queues. The shared limit reduces GC cost, which grows with the time records are
   * buffered.
   */
  synchronized boolean isFull(Topic topic, long maxQueueBytes) {
    long nonEmptyCount = 0;
    for (PartitionQueue queue : queues) {
      nonEmptyCount += queue.records.isEmpty() ? 0 : 1;
    }
    return queues[topic.ordinal()].bytes * nonEmptyCount > maxQueueBytes;
  }

  /**
   * Returns true if more is buffered or unfetched than steady traffic produces during one batch.
   */
  synchronized boolean isBehind() {
    long bytes = 0;
    for (PartitionQueue queue : queues) {
      bytes += queue.bytes + Math.max(0, queue.unfetchedCount) * RECORD_OVERHEAD_BYTES;
    }
    return bytes > BACKLOG_THRESHOLD_BYTES;
  }

  synchronized Lag computeLag() {
    Lag lag = Lag.NONE;
    for (PartitionQueue queue : queues) {
      long events = queue.records.size() + Math.max(0, queue.unfetchedCount);
      long oldestMillis = peekMergeTime(queue);
      long ageMillis =
          events == 0 || oldestMillis == 0 ? 0 : System.currentTimeMillis() - oldestMillis;
      lag = lag.plus(new Lag(events, Math.max(0, ageMillis) / 1000.0));
    }
    return lag;
  }

  /** Returns a lower bound for the merge time of the remaining records of {@code queue}. */
  private static long peekMergeTime(PartitionQueue queue) {
    InputRecord next = queue.records.peek();
    return next == null ? queue.clock.getArrivalMillis() : next.mergeTimeMillis;
  }

  /**
   * Removes about {@code maxRecords} events and effects, blocking up to {@code timeoutMillis} if
   * none is available.
   */
  synchronized List<InputRecord> pollRecords(int maxRecords, long timeoutMillis)
      throws InterruptedException {
    List<InputRecord> batch = new ArrayList<>();
    drainTo(batch, maxRecords);
    if (batch.isEmpty() && timeoutMillis > 0) {
      TimeUnit.MILLISECONDS.timedWait(this, timeoutMillis);
      drainTo(batch, maxRecords);
    }
    return batch;
  }

  private void drainTo(List<InputRecord> batch, int maxRecords) {
    if (rewindRequested) {
      return;
    }
    PartitionQueue relayQueue = queues[Topic.RELAY.ordinal()];
    int valueBytes = drainPrioritized(batch, maxRecords / 2);
    while (batch.size() < maxRecords && valueBytes < MAX_SLICE_VALUE_BYTES) {
      long maxMergeTime = Long.MAX_VALUE;
      for (PartitionQueue queue : queues) {
        if (queue != relayQueue && queue.records.isEmpty() && queue.unfetchedCount != 0) {
          maxMergeTime = Math.min(maxMergeTime, peekMergeTime(queue) + MAX_SKEW_MILLIS);
        }
      }
      PartitionQueue earliestQueue = null;
      long secondEarliestMillis = Long.MAX_VALUE;
      for (PartitionQueue queue : queues) {
        if (queue.records.isEmpty()
            || (queue != relayQueue && peekMergeTime(queue) > maxMergeTime)) {
          continue;
        }
        if (earliestQueue == null || peekMergeTime(queue) < peekMergeTime(earliestQueue)) {
          secondEarliestMillis =
              earliestQueue == null ? secondEarliestMillis : peekMergeTime(earliestQueue);
          earliestQueue = queue;
        } else {
          secondEarliestMillis = Math.min(secondEarliestMillis, peekMergeTime(queue));
        }
      }
      if (earliestQueue == null) {
        return;
      }
      long drainUntilMillis =
          earliestQueue == relayQueue
              ? secondEarliestMillis
              : Math.min(secondEarliestMillis, maxMergeTime);
      while (batch.size() < maxRecords
          && valueBytes < MAX_SLICE_VALUE_BYTES
          && !earliestQueue.records.isEmpty()
          && peekMergeTime(earliestQueue) <= drainUntilMillis) {
        valueBytes += moveFirstRecord(earliestQueue, batch);
      }
    }
  }

  /**
   * Fills up to half of a slice from the queues that have prioritized records, smallest first, and
   * returns the value bytes. The other half is merged by time, so no queue starves.
   */
  private int drainPrioritized(List<InputRecord> batch, int maxRecords) {
    int valueBytes = 0;
    for (PartitionQueue queue :
        Arrays.stream(queues)
            .filter(it -> it.prioritizedCount > 0)
            .sorted(Comparator.comparingLong(it -> it.bytes))
            .toList()) {
      long maxMergeTime = Long.MAX_VALUE;
      for (Topic topic : Topic.INPUTS) {
        PartitionQueue other = queues[topic.ordinal()];
        if (other != queue && (!other.records.isEmpty() || other.unfetchedCount != 0)) {
          maxMergeTime = Math.min(maxMergeTime, peekMergeTime(other) + MAX_SKEW_MILLIS);
        }
      }
      while (queue.prioritizedCount > 0
          && batch.size() < maxRecords
          && valueBytes < MAX_SLICE_VALUE_BYTES / 2
          && peekMergeTime(queue) <= maxMergeTime) {
        valueBytes += moveFirstRecord(queue, batch);
      }
    }
    return valueBytes;
  }

  /** Moves the first record of {@code queue} to {@code batch}, and returns its value bytes. */
  private static int moveFirstRecord(PartitionQueue queue, List<InputRecord> batch) {
    InputRecord input = queue.records.remove();
    queue.bytes -= estimateHeapBytes(input);
    queue.prioritizedCount -= input.prioritized ? 1 : 0;
    if (input.topic == Topic.RELAY) {
      batch.addAll(EffectBatch.unpackEffects(input));
    } else {
      batch.add(input);
    }
    return input.value.length;
  }

  /** Withholds all records until the fetcher has returned to the checkpoint. */
  synchronized void requestRewind() {
    rewindRequested = true;
  }

  /** Empties the buffer and returns true if the fetcher must return to the checkpoint. */
  synchronized boolean clearIfRewindRequested() {
    if (!rewindRequested) {
      return false;
    }
    rewindRequested = false;
    Arrays.setAll(queues, topic -> new PartitionQueue());
    return true;
  }
}
