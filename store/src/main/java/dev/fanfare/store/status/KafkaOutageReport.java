package dev.fanfare.store.status;

import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The error that a processor writes every second while Kafka does not respond to it. It expires
 * soon after the outage ends.
 */
public final class KafkaOutageReport {
  private static final long TTL_MILLIS = 2500;

  private KafkaOutageReport() {}

  /** Writes {@code error} without waiting or retrying. */
  public static void writeError(NamespaceStore store, String error) {
    var unused =
        store
            .getConnection()
            .getCommands()
            .psetex(buildKey(store), TTL_MILLIS, Codec.TEXT.encode(error));
  }

  static CompletableFuture<Optional<String>> fetchError(NamespaceStore store) {
    return store
        .getConnection()
        .getCommands()
        .get(buildKey(store))
        .toCompletableFuture()
        .thenApply(error -> Optional.ofNullable(error).map(Codec.TEXT::decode));
  }

  private static byte[] buildKey(NamespaceStore store) {
    return Codec.TEXT.encode(store.getNamespace() + ":kafka-outage");
  }
}
