package dev.fanfare.processor.repair;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Refusal;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.AppendOnlyString;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares one string between two generations, by a digest of its canonical form. */
record StringDiff(
    RedisConnection<byte[], byte[]> redis, AppendOnlyString family, int shard, String entityId) {
  CompletableFuture<Void> findMismatch(
      Generation scanned, Generation other, Consumer<ValueProbe> mismatchHandler) {
    return readDigest(scanned)
        .thenAcceptBoth(
            readDigest(other),
            (scannedDigest, otherDigest) -> {
              if (!scannedDigest.equals(otherDigest)) {
                mismatchHandler.accept(
                    new ValueProbe(
                        "%s of %s (shard %d)"
                            .formatted(family.name(), Refusal.quote(entityId), shard),
                        this::readDigest));
              }
            });
  }

  private CompletableFuture<String> readDigest(Generation generation) {
    return KeyDiff.recoverFromWrongType(
        redis
            .getCommands()
            .get(new ShardKeys(generation, shard).getKey(family, entityId))
            .thenApply(this::computeDigest),
        KeyDiff.WRONG_TYPE);
  }

  private String computeDigest(byte @Nullable [] content) {
    if (content == null) {
      return ValueProbe.ABSENT;
    }
    try {
      byte[] canonical =
          family.trimPolicy() == null ? content : family.trimPolicy().toCanonicalForm(content);
      return "%d bytes with the hash %016x"
          .formatted(canonical.length, Hashing.komihash5_0().hashBytesToLong(canonical));
    } catch (RuntimeException undecodable) {
      // The value was modified outside Fanfare.
      return content.length + " undecodable bytes";
    }
  }
}
