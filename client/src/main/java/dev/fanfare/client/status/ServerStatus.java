package dev.fanfare.client.status;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The status of the pipeline. Unknown values are null, and so is everything but {@code ready} if
 * the server requires a key and the request has none.
 *
 * @param reason why the pipeline is not ready
 * @param failing the component to fix first: {@code kafka}, {@code redis} or {@code processor}
 * @param code the error code, if the pipeline is not ready
 */
public record ServerStatus(
    boolean ready,
    @Nullable String reason,
    @Nullable String failing,
    @Nullable String code,
    @Nullable LagView lag,
    @Nullable TotalsView totals,
    @Nullable String zone,
    @Nullable LocalDate today,
    @Nullable String generation,
    @Nullable Map<String, String> settings,
    @Nullable ReplicationView replication,
    @Nullable HttpRejections http,
    @Nullable ErasuresView erasures,
    @Nullable List<ShardView> shards) {
  /** The number of unapplied events, and the age of the oldest. */
  public record LagView(@Nullable Long events, @Nullable Double seconds) {}

  /** The number of events by outcome. {@code refused} splits {@code rejected} by code. */
  public record TotalsView(
      @Nullable Long applied,
      @Nullable Long duplicates,
      @Nullable Long waiting,
      @Nullable Long rejected,
      @Nullable Map<String, Long> refused) {}

  /** The lowest replication factor and in-sync replica count among the Kafka partitions. */
  public record ReplicationView(int factor, int inSync) {}

  /**
   * Since this API server started: the events rejected before Kafka, by code, and the other failed
   * writes, by HTTP status.
   */
  public record HttpRejections(Map<String, Long> refused, Map<String, Long> failedWrites) {}

  /** The number of erasures that await compaction, and the age of the oldest. */
  public record ErasuresView(@Nullable Long pending, @Nullable Long oldestSeconds) {}

  /** The status of one shard. */
  public record ShardView(
      int shard,
      @Nullable String processor,
      boolean ready,
      @Nullable String reason,
      @Nullable String failing,
      LagView lag,
      TotalsView totals) {}
}
