package dev.fanfare.store.status;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.events.Replication;
import dev.fanfare.events.Unusable;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.Component;
import dev.fanfare.store.ComponentFailure;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.Heartbeat.Lag;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.RefillMarker;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.ShardMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the status of the pipeline from Redis, without contacting Kafka. */
public final class StatusQuery {
  /**
   * The status aggregated over all shards.
   *
   * @param failure why the pipeline is not ready; null if it is ready
   * @param generation null if no processor has run, or Redis is unavailable
   * @param lag null unless the lag of every shard is known
   * @param totals null if {@code generation} is
   * @param shards empty if {@code generation} is null
   * @param replication null if no processor has reported it recently
   */
  public record PipelineStatus(
      @Nullable ComponentFailure failure,
      @Nullable Generation generation,
      @Nullable Lag lag,
      @Nullable OutcomeTotals totals,
      List<ShardStatus> shards,
      @Nullable Replication replication) {
    PipelineStatus withReplication(Optional<Replication> reported) {
      return new PipelineStatus(failure, generation, lag, totals, shards, reported.orElse(null));
    }

    public boolean ready() {
      return failure == null;
    }

    public @Nullable String reason() {
      return failure == null ? null : failure.reason();
    }
  }

  /**
   * The status of one shard. {@code heartbeat} is null if no processor owns it. {@code kafkaError}
   * is null unless a processor reports an outage.
   */
  public record ShardStatus(
      int shard,
      OutcomeTotals totals,
      @Nullable Heartbeat heartbeat,
      @Nullable String haltReason,
      @Nullable String kafkaError) {

    /** Returns why this shard is not ready, or null if it is ready. */
    public @Nullable ComponentFailure findFailure() {
      if (haltReason != null) {
        return new ComponentFailure(
            Component.PROCESSOR, "shard " + shard + " has halted: " + haltReason);
      }
      if (kafkaError != null) {
        return new ComponentFailure(Component.KAFKA, kafkaError);
      }
      if (heartbeat == null) {
        return new ComponentFailure(
            Component.PROCESSOR, "no processor runs shard " + shard + "; start `fanfare process`");
      }
      ComponentFailure reported = heartbeat.findFailure();
      return reported == null
          ? null
          : new ComponentFailure(
              reported.component(), "shard " + shard + " is blocked: " + reported.reason());
    }

    /** Returns the lag, or null if no processor is measuring it. */
    public @Nullable Lag findLag() {
      return heartbeat == null || haltReason != null || kafkaError != null ? null : heartbeat.lag();
    }
  }

  private final NamespaceStore store;

  private final Supplier<@Nullable String> kafkaErrorSupplier;

  public StatusQuery(NamespaceStore store) {
    this(store, () -> null);
  }

  /**
   * Creates a query for a process that writes to Kafka. {@code kafkaErrorSupplier} returns why it
   * cannot, or null.
   */
  public StatusQuery(NamespaceStore store, Supplier<@Nullable String> kafkaErrorSupplier) {
    this.store = store;
    this.kafkaErrorSupplier = kafkaErrorSupplier;
  }

  public NamespaceStore getStore() {
    return store;
  }

  /** Fetches the status of the active generation. Never fails: an error becomes the reason. */
  public CompletableFuture<PipelineStatus> fetchStatus() {
    return store
        .fetchActiveGeneration()
        .thenCompose(
            generation ->
                fetchStatus(generation)
                    .thenCombine(
                        new ReplicationReport(store).fetchReplication(),
                        PipelineStatus::withReplication))
        .exceptionally(StatusQuery::createUnknownStatus);
  }

  /** Returns the status after {@code failure} has prevented reading it from Redis. */
  public static PipelineStatus createUnknownStatus(Throwable failure) {
    Throwable cause = Futures.unwrapCause(failure);
    String message = String.valueOf(cause.getMessage());
    ComponentFailure componentFailure =
        cause instanceof NotReadyException
            ? new ComponentFailure(Component.PROCESSOR, message)
            : new ComponentFailure(
                Component.REDIS,
                cause instanceof Unusable ? message : "Redis is unavailable: " + message);
    return new PipelineStatus(componentFailure, null, null, null, List.of(), null);
  }

  /** Fetches the status of {@code generation}, which need not be active. */
  public CompletableFuture<PipelineStatus> fetchStatus(Generation generation) {
    var kafkaError = KafkaOutageReport.fetchError(store);
    return Futures.invokeAll(
            generation.settings().getShardCount(),
            shard -> fetchShardStatus(generation, shard, kafkaError))
        .thenCombine(
            new RefillMarker(store).fetchTokens(),
            (shards, markers) ->
                aggregateShards(
                    generation,
                    shards,
                    markers.containsKey(generation.id()) || store.isObsolete(generation)));
  }

  private CompletableFuture<ShardStatus> fetchShardStatus(
      Generation generation, int shard, CompletableFuture<Optional<String>> kafkaErrorFuture) {
    ShardKeys keys = new ShardKeys(generation, shard);
    var heartbeatFuture = store.getConnection().getCommands().get(keys.getHeartbeatKey());
    return ShardMetadata.fetch(store.getConnection(), keys)
        .thenCompose(
            metadata ->
                kafkaErrorFuture.thenCombine(
                    heartbeatFuture,
                    (kafkaError, heartbeatJson) ->
                        new ShardStatus(
                            shard,
                            metadata.checkpoint().totals(),
                            heartbeatJson == null
                                ? null
                                : Json.read(heartbeatJson, Heartbeat.class),
                            metadata.haltReason(),
                            kafkaError.orElse(null))));
  }

  private PipelineStatus aggregateShards(
      Generation generation, List<ShardStatus> shards, boolean isRefilling) {
    List<Lag> knownLags =
        shards.stream().map(ShardStatus::findLag).filter(Objects::nonNull).toList();
    return new PipelineStatus(
        selectFailure(shards, isRefilling),
        generation,
        knownLags.size() < shards.size() ? null : knownLags.stream().reduce(Lag.NONE, Lag::plus),
        shards.stream().map(ShardStatus::totals).reduce(OutcomeTotals.NONE, OutcomeTotals::plus),
        shards,
        null);
  }

  /**
   * Returns the failure to fix first. A Kafka outage can cause those after it, and each of them
   * stalls a refill.
   */
  private @Nullable ComponentFailure selectFailure(List<ShardStatus> shards, boolean isRefilling) {
    String kafkaError = kafkaErrorSupplier.get();
    List<@Nullable ComponentFailure> failures = new ArrayList<>();
    shards.stream()
        .filter(shard -> shard.haltReason() != null)
        .forEach(shard -> failures.add(shard.findFailure()));
    failures.add(kafkaError == null ? null : new ComponentFailure(Component.KAFKA, kafkaError));
    shards.forEach(shard -> failures.add(shard.findFailure()));
    failures.add(isRefilling ? new ComponentFailure(Component.REDIS, RefillMarker.REASON) : null);
    return failures.stream().filter(Objects::nonNull).findFirst().orElse(null);
  }
}
