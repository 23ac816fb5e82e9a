package dev.fanfare.processor;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** Counts the records of a compaction by what happened to them. Thread-safe. */
public final class CompactionCounts {
  /** What a compaction did with a record. */
  public enum RecordDisposition {
    RETAINED,
    RETRACTED,
    ERASED,
    DELETED,
    DUPLICATE,
    EXPIRED,
    INVALID
  }

  private final LongAdder[] counts = new LongAdder[RecordDisposition.values().length];

  CompactionCounts() {
    Arrays.setAll(counts, index -> new LongAdder());
  }

  void addRecord(RecordDisposition disposition) {
    counts[disposition.ordinal()].increment();
  }

  public long getCount(RecordDisposition disposition) {
    return counts[disposition.ordinal()].sum();
  }
}
