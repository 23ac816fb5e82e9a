package dev.fanfare.processor.sizes;

import dev.fanfare.log.EventLog;
import dev.fanfare.log.NamespaceTopics;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NamespaceStore;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;

/** Measures a namespace while it is in use, so the results are not a consistent snapshot. */
public final class NamespaceSizes {
  /**
   * The members from which MEMORY USAGE estimates a large collection. Bounds the cost of a call.
   */
  private static final int SAMPLED_MEMBER_COUNT = 64;

  public record FeatureSize(String feature, long keys, long bytes) {
    FeatureSize plus(FeatureSize other) {
      return new FeatureSize(feature, keys + other.keys, bytes + other.bytes);
    }
  }

  /**
   * The size of a Kafka topic, without replication.
   *
   * @param features those whose events it contains; empty unless it is an input topic
   */
  public record TopicSize(String topic, List<String> features, long bytes) {}

  private final FeatureStorage featureStorage = new FeatureStorage();

  /**
   * Returns the Redis memory of each feature that has keys, largest first. Takes time linear in the
   * number of keys, with one SCAN page of commands in flight.
   */
  public List<FeatureSize> measureRedis(NamespaceStore store) {
    String activeId =
        store.fetchPublishedGeneration().join().map(active -> active.generation().id()).orElse("");
    Map<String, FeatureSize> sizes = new HashMap<>();
    store.scanKeys(
        store.getNamespace() + ":*",
        keys -> {
          List<OptionalLong> replies =
              Futures.invokeAll(keys.size(), i -> fetchMemoryUsage(store, keys.get(i))).join();
          for (int i = 0; i < keys.size(); i++) {
            OptionalLong bytes = replies.get(i);
            if (bytes.isPresent()) {
              String feature =
                  classifyKey(new String(keys.get(i), StandardCharsets.UTF_8), activeId);
              sizes.merge(
                  feature, new FeatureSize(feature, 1, bytes.getAsLong()), FeatureSize::plus);
            }
          }
        });
    return sizes.values().stream()
        .sorted(Comparator.comparingLong(FeatureSize::bytes).reversed())
        .toList();
  }

  /** Fetches the bytes of {@code key}, or empty if it has been deleted. */
  private static CompletionStage<OptionalLong> fetchMemoryUsage(NamespaceStore store, byte[] key) {
    var arguments =
        new CommandArgs<>(ByteArrayCodec.INSTANCE)
            .add("USAGE")
            .addKey(key)
            .add("SAMPLES")
            .add(SAMPLED_MEMBER_COUNT);
    return store
        .getConnection()
        .getCommands()
        .dispatch(CommandType.MEMORY, new IntegerOutput<>(ByteArrayCodec.INSTANCE), arguments)
        .thenApply(bytes -> bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes));
  }

  /**
   * Classifies {@code namespace:generation:{shard}:family:entityId}, or a key outside any shard.
   */
  private String classifyKey(String key, String activeId) {
    String[] segments = key.split(":", 5);
    if (segments[1].equals("kit")) {
      return "toolkit";
    }
    if (segments.length < 5) {
      return FeatureStorage.PROCESSOR;
    }
    return segments[1].equals(activeId)
        ? featureStorage.getFeatureOfFamily(segments[3])
        : "inactive generations";
  }

  /** Returns the size of each topic, largest first. See {@link NamespaceTopics#fetchTopicBytes}. */
  public List<TopicSize> measureKafka(EventLog log) {
    return new NamespaceTopics(log)
        .fetchTopicBytes().entrySet().stream()
            .map(
                topic ->
                    new TopicSize(
                        topic.getKey(),
                        featureStorage.listFeaturesOfTopic(log.getNamespace(), topic.getKey()),
                        topic.getValue()))
            .sorted(Comparator.comparingLong(TopicSize::bytes).reversed())
            .toList();
  }
}
