package dev.fanfare.bench.baselines;

import org.apache.kafka.common.TopicPartition;

/** The destination of one consumer thread. */
interface BaselineSink {
  /** Buffers or applies {@code event}, which the caller reuses after this call. */
  void addEvent(TopicPartition partition, BaselineEvent event) throws Exception;

  /**
   * Writes the buffered events of {@code partition}, which cover {@code startOffset} up to but
   * excluding {@code endOffset}, and stores {@code endOffset}.
   */
  void commitBatch(TopicPartition partition, long startOffset, long endOffset) throws Exception;
}
