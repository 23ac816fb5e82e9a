package dev.fanfare.gateway.metrics;

import dev.fanfare.events.Code;
import dev.fanfare.features.visibility.PendingErasures;
import dev.fanfare.query.routes.StatusReport;
import dev.fanfare.store.Component;
import dev.fanfare.store.ComponentFailure;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.status.RedisMemory;
import dev.fanfare.store.status.StatusQuery;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The metrics that are read from Redis on each scrape, and so are equal in every process. An
 * unknown value is omitted: a zero would appear as a counter reset followed by a spike.
 */
public final class PipelineMetrics {
  /**
   * Below Prometheus's default scrape timeout, so that a stalled Redis does not fail the scrape.
   */
  private static final int REDIS_TIMEOUT_SECONDS = 8;

  private PipelineMetrics() {}

  /** Returns a scrape with the pipeline's metrics. Never fails. */
  public static CompletableFuture<Scrape> fetchScrape(StatusQuery statusQuery) {
    CompletableFuture<Optional<RedisMemory>> memoryFuture =
        RedisMemory.fetch(statusQuery.getStore().getConnection())
            .orTimeout(REDIS_TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .handle((memory, failure) -> Optional.ofNullable(memory));
    return StatusReport.fetch(statusQuery)
        .orTimeout(REDIS_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .exceptionally(failure -> new StatusReport(StatusQuery.createUnknownStatus(failure), null))
        .thenCombine(memoryFuture, PipelineMetrics::createScrape);
  }

  private static Scrape createScrape(StatusReport report, Optional<RedisMemory> memory) {
    Scrape scrape = new Scrape();
    StatusQuery.PipelineStatus status = report.pipeline();
    scrape.addGauge("ready", "1 while every shard is being processed.", status.ready() ? 1 : 0);
    ComponentFailure failure = status.failure();
    scrape.addGauge(
        "failing",
        "1 for the component that keeps the pipeline from being ready.",
        "component",
        Arrays.stream(Component.values())
            .collect(
                Collectors.toMap(
                    component -> component,
                    component -> failure != null && failure.component() == component ? 1 : 0)));
    OutcomeTotals totals = status.totals();
    if (totals != null) {
      addTotals(scrape, totals);
    }
    addShards(scrape, status.shards());
    PendingErasures erasures = report.erasures();
    if (erasures != null) {
      scrape.addGauge(
          "erasures_pending", "Erased users whose events await a compaction.", erasures.count());
      scrape.addGauge(
          "erasures_oldest_seconds",
          "Age of the oldest pending erasure; 0 if there is none.",
          erasures.computeOldestAgeSeconds());
    }
    memory.ifPresent(known -> addMemory(scrape, known));
    return scrape;
  }

  private static void addTotals(Scrape scrape, OutcomeTotals totals) {
    Map<Code, Long> rejectionCounts =
        Arrays.stream(Code.values())
            .collect(Collectors.toMap(code -> code, totals::countEverRejected));
    scrape.addCounter(
        "events",
        "Events processed, by outcome.",
        "outcome",
        Map.of(
            "applied",
            totals.applied(),
            "duplicate",
            totals.duplicates(),
            "rejected",
            rejectionCounts.values().stream().mapToLong(Long::longValue).sum()));
    scrape.addGauge("events_waiting", "Events pending until their post arrives.", totals.waiting());
    scrape.addCounter(
        "refusals", "Events that a processor rejected, by code.", "code", rejectionCounts);
  }

  private static void addShards(Scrape scrape, List<StatusQuery.ShardStatus> shards) {
    Map<Integer, Number> halted = new HashMap<>();
    Map<Integer, Number> lagEvents = new HashMap<>();
    Map<Integer, Number> lagSeconds = new HashMap<>();
    var commits =
        SummarySnapshot.builder()
            .name("fanfare_commit_seconds")
            .help("Commits to Redis by the shard's current processor.");
    for (StatusQuery.ShardStatus shard : shards) {
      halted.put(shard.shard(), shard.haltReason() == null ? 0 : 1);
      Heartbeat.Lag lag = shard.findLag();
      if (lag != null) {
        lagEvents.put(shard.shard(), lag.events());
        lagSeconds.put(shard.shard(), lag.seconds());
      }
      Heartbeat heartbeat = shard.heartbeat();
      if (heartbeat != null) {
        commits.dataPoint(
            SummarySnapshot.SummaryDataPointSnapshot.builder()
                .labels(Labels.of("shard", Integer.toString(shard.shard())))
                .count(heartbeat.commits())
                .sum(heartbeat.commitSeconds())
                .build());
      }
    }
    scrape.addGauge(
        "shard_halted", "1 if the shard is halted and requires repair.", "shard", halted);
    scrape.addGauge("lag_events", "Records in Kafka that are not applied yet.", "shard", lagEvents);
    scrape.addGauge("lag_seconds", "Age of the oldest unapplied record.", "shard", lagSeconds);
    scrape.addSnapshot(commits.build());
  }

  private static void addMemory(Scrape scrape, RedisMemory memory) {
    scrape.addGauge(
        "redis_memory_used_bytes",
        "The sum of used_memory over the primaries.",
        memory.usedBytes());
    if (memory.maxBytes() > 0) {
      scrape.addGauge(
          "redis_memory_max_bytes", "The sum of maxmemory over the primaries.", memory.maxBytes());
      scrape.addGauge(
          "redis_memory_utilization_ratio",
          "used_memory divided by maxmemory, on the fullest primary.",
          memory.maxUtilization());
    }
  }
}
