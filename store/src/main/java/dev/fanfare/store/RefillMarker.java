package dev.fanfare.store;

import dev.fanfare.events.Generation;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.ScriptOutputType;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Marks a generation whose view is older than what queries have served, because Redis lost data.
 * Queries fail until a processor has caught up with the log and cleared the marker.
 *
 * <p>The markers of a namespace are one hash from generation id to a token that is unique to each
 * detection.
 */
public final class RefillMarker {
  /** Why a marked generation is not readable. */
  public static final String REASON =
      "Redis lost data and is being refilled from Kafka; reads resume when it has caught up";

  private static final LuaScript UPDATE = new LuaScript(RefillMarker.class, "refill-marker.lua");

  private final NamespaceStore store;
  private final byte[] key;

  public RefillMarker(NamespaceStore store) {
    this.store = store;
    key = Codec.TEXT.encode(store.getNamespace() + ":refill");
  }

  /**
   * Fetches the active generation and the markers in one round trip. Fails with {@link
   * NotReadyException} if the generation is marked or obsolete.
   */
  public CompletableFuture<Generation> fetchReadableGeneration() {
    // A marker is set before its generation is published, so it is read after.
    CompletableFuture<Generation> active = store.fetchActiveGeneration();
    CompletableFuture<Map<String, String>> tokens = fetchTokens();
    return active.thenCompose(
        generation ->
            tokens.thenCompose(
                marked ->
                    marked.containsKey(generation.id()) || store.isObsolete(generation)
                        ? failNotReady(generation)
                        : active));
  }

  /**
   * Fails with the halt reason of a shard, which prevents the refill from ending, or else with
   * {@link #REASON}.
   */
  private CompletableFuture<Generation> failNotReady(Generation generation) {
    return ShardMetadata.fetchAll(store.getConnection(), generation)
        .thenApply(
            shards -> {
              for (int shard = 0; shard < shards.size(); shard++) {
                String haltReason = shards.get(shard).haltReason();
                if (haltReason != null) {
                  throw new NotReadyException(
                      "shard " + shard + " has halted: " + haltReason, true);
                }
              }
              throw new NotReadyException(REASON, false);
            });
  }

  /** Fetches the token of each marked generation, by generation id. */
  public CompletableFuture<Map<String, String>> fetchTokens() {
    return store
        .getConnection()
        .getCommands()
        .hgetall(key)
        .toCompletableFuture()
        .thenApply(
            fields ->
                fields.entrySet().stream()
                    .collect(
                        Collectors.toMap(
                            field -> Codec.TEXT.decode(field.getKey()),
                            field -> Codec.TEXT.decode(field.getValue()))));
  }

  public CompletableFuture<?> markGeneration(Generation generation) {
    return updateMarker("set", generation.id(), UUID.randomUUID().toString());
  }

  /**
   * Clears the marker of {@code generationId}, unless a later detection has replaced {@code token}.
   */
  public CompletableFuture<?> clearMarker(String generationId, String token) {
    return updateMarker("clear", generationId, token);
  }

  private CompletableFuture<?> updateMarker(String operation, String generationId, String token) {
    byte[][] arguments = {
      Codec.TEXT.encode(operation), Codec.TEXT.encode(generationId), Codec.TEXT.encode(token)
    };
    return UPDATE.execute(
        store.getConnection(), ScriptOutputType.MULTI, new byte[][] {key}, arguments);
  }
}
