package dev.fanfare.cli.ingest;

import dev.fanfare.events.Unusable;
import dev.fanfare.gateway.metrics.Scrape;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** The metrics of one instance. Thread-safe. */
final class IngestMetrics {
  private final SourceTopic source;

  private final Map<TopicPartition, Long> positions = new ConcurrentHashMap<>();
  private final LongAdder mappedCount = new LongAdder();
  private final LongAdder skippedCount = new LongAdder();
  private final LongAdder rejectedCount = new LongAdder();
  private final LongAdder failureCount = new LongAdder();

  IngestMetrics(SourceTopic source) {
    this.source = source;
  }

  void countRecords(int mapped, int skipped, int rejected) {
    mappedCount.add(mapped);
    skippedCount.add(skipped);
    rejectedCount.add(rejected);
  }

  void countFailure() {
    failureCount.increment();
  }

  void setPosition(TopicPartition partition, long nextOffset) {
    positions.put(partition, nextOffset);
  }

  void retainPartitions(Set<TopicPartition> assignment) {
    positions.keySet().retainAll(assignment);
  }

  Scrape collectMetrics() {
    Scrape scrape = new Scrape();
    scrape.addGauge(
        "ingest_lag_records",
        "Source offsets that are not copied yet.",
        "partition",
        fetchLagByPartition());
    scrape.addCounter(
        "ingest_records",
        "Source records committed, by outcome.",
        "outcome",
        Map.of("mapped", mappedCount, "skipped", skippedCount, "rejected", rejectedCount));
    scrape.addCounter("ingest_failures", "Kafka failures that were retried.", failureCount);
    return scrape;
  }

  /** Returns an empty map if the source is unavailable. */
  private Map<Integer, Long> fetchLagByPartition() {
    Map<TopicPartition, Long> scraped = Map.copyOf(positions);
    try {
      return source.listOffsets(scraped.keySet(), OffsetSpec.latest()).entrySet().stream()
          .collect(
              Collectors.toMap(
                  end -> end.getKey().partition(),
                  end -> Math.max(0, end.getValue() - scraped.getOrDefault(end.getKey(), 0L))));
    } catch (Unusable sourceUnavailable) {
      return Map.of();
    }
  }
}
