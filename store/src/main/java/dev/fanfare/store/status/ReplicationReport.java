package dev.fanfare.store.status;

import dev.fanfare.events.Json;
import dev.fanfare.events.Replication;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The replication of the namespace's topics, which processors copy to Redis so that the status
 * needs no Kafka.
 */
public final class ReplicationReport {
  /**
   * Longer than the interval between writes. The value is unknown once no processor reaches Kafka.
   */
  private static final Duration TTL = Duration.ofSeconds(10);

  private final NamespaceStore store;
  private final byte[] key;

  public ReplicationReport(NamespaceStore store) {
    this.store = store;
    key = Codec.TEXT.encode(store.getNamespace() + ":replication");
  }

  public void writeReplication(Replication replication) {
    store
        .getConnection()
        .getCommands()
        .set(key, Json.write(replication), SetArgs.Builder.ex(TTL))
        .toCompletableFuture()
        .join();
  }

  CompletableFuture<Optional<Replication>> fetchReplication() {
    return store
        .getConnection()
        .getCommands()
        .get(key)
        .toCompletableFuture()
        .thenApply(
            json -> Optional.ofNullable(json).map(bytes -> Json.read(bytes, Replication.class)));
  }
}
