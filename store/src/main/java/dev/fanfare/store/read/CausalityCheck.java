package dev.fanfare.store.read;

import dev.fanfare.events.Topic;
import dev.fanfare.store.EffectProgress;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Detects that a shard is ahead of the shards whose effects it has applied. That occurs briefly,
 * because effects are sent before their sender commits, and after a failover loses commits. A
 * result that combines such shards must not be cached.
 */
public final class CausalityCheck {
  private CausalityCheck() {}

  /**
   * Returns true if every effect that {@code shard} has applied from the partitions of {@code
   * sourceTopic} has been committed by its sender.
   */
  public static CompletableFuture<Boolean> areSendersCommitted(
      GenerationReader reader, Topic sourceTopic, int shard) {
    String topic = sourceTopic.toString();
    return reader
        .openHash(shard, EffectProgress.APPLIED, topic)
        .fetchAll()
        .thenCompose(
            applied ->
                ChunkedCalls.map(
                    List.copyOf(applied.entrySet()),
                    source ->
                        reader
                            .openHash(Integer.parseInt(source.getKey()), EffectProgress.SENT, topic)
                            .fetch(Integer.toString(shard))
                            .thenApply(
                                sent ->
                                    sent.orElse(EffectProgress.START).count()
                                        >= source.getValue().count())))
        .thenApply(committed -> !committed.contains(false));
  }
}
