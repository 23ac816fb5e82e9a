package dev.fanfare.log;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Replication;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the topics of a namespace, and validates their configuration, ids and partition counts.
 */
final class TopicManager {
  private static final Logger LOG = LoggerFactory.getLogger(TopicManager.class);
  private static final Duration PROPAGATION_TIMEOUT = Duration.ofSeconds(20);
  private static final long PROPAGATION_POLL_MILLIS = 20;

  /** Stream time is derived from log append times, and compaction would delete events. */
  static final Map<String, String> REQUIRED_CONFIG =
      Map.of(
          TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
          "LogAppendTime",
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_DELETE);

  static final Map<String, String> INFINITE_RETENTION_CONFIG =
      Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1", TopicConfig.RETENTION_BYTES_CONFIG, "-1");

  private final Admin admin;
  private final KafkaAccess access;

  private final @Nullable Short requestedReplicationFactor;

  TopicManager(Admin admin, KafkaAccess access, @Nullable Short requestedReplicationFactor) {
    this.admin = admin;
    this.access = access;
    this.requestedReplicationFactor = requestedReplicationFactor;
  }

  static List<String> listTopicNames(Generation generation) {
    return Topic.ALL.stream().map(generation::topicName).toList();
  }

  /**
   * Creates the missing topics of {@code partitionCounts}. Returns every topic's id by name.
   *
   * @param firstStart if false, an existing topic may have more partitions than requested
   */
  Map<String, String> createMissingTopics(
      Map<String, Integer> partitionCounts, boolean firstStart) {
    // Every other setting follows the cluster, and managed services forbid some of them.
    Map<String, String> config = new HashMap<>(REQUIRED_CONFIG);
    config.putAll(INFINITE_RETENTION_CONFIG);
    // Skip existing topics, so that an operator can create them with other settings.
    List<NewTopic> missing = new ArrayList<>();
    Map<String, TopicDescription> descriptions =
        describeExistingTopics(List.copyOf(partitionCounts.keySet()));
    Optional<Short> replicationFactor = selectReplicationFactor(descriptions.values());
    partitionCounts.forEach(
        (name, count) -> {
          if (!descriptions.containsKey(name)) {
            missing.add(new NewTopic(name, Optional.of(count), replicationFactor).configs(config));
          }
        });
    admin.createTopics(missing).values().values().forEach(this::awaitResult);

    Map<String, String> topicIds = new TreeMap<>();
    awaitPropagation(List.copyOf(partitionCounts.keySet()))
        .forEach(
            (name, topic) -> {
              int actualCount = topic.partitions().size();
              int expectedCount = partitionCounts.getOrDefault(name, 0);
              if (actualCount < expectedCount || (firstStart && actualCount > expectedCount)) {
                throw new Unusable(
                    "the topic %s has %d partitions, expected %d; use another --namespace, or delete it"
                        .formatted(name, actualCount, expectedCount));
              }
              topicIds.put(name, topic.topicId().toString());
            });
    return topicIds;
  }

  /**
   * Creates the compacted topic {@code name} if it is missing, with one partition and the replica
   * count of {@code peerName}. Returns its id. Throws {@link Unusable} if its records can expire.
   */
  String ensureCompactedTopic(String name, String peerName, Duration segmentDuration) {
    Map<String, TopicDescription> existing = describeExistingTopics(List.of(name, peerName));
    if (existing.containsKey(name)) {
      ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
      awaitResult(admin.describeConfigs(List.of(resource)).all())
          .orElse(Map.of())
          .values()
          .forEach(
              config -> {
                String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
                if (!TopicConfig.CLEANUP_POLICY_COMPACT.equals(policy)) {
                  throw new Unusable(
                      "the topic %s has cleanup.policy=%s; set it to compact"
                          .formatted(name, policy));
                }
              });
    } else {
      NewTopic topic =
          new NewTopic(name, Optional.of(1), selectReplicationFactor(existing.values()))
              .configs(
                  Map.of(
                      TopicConfig.CLEANUP_POLICY_CONFIG,
                      TopicConfig.CLEANUP_POLICY_COMPACT,
                      TopicConfig.SEGMENT_MS_CONFIG,
                      Long.toString(segmentDuration.toMillis())));
      admin.createTopics(List.of(topic)).values().values().forEach(this::awaitResult);
    }
    return awaitPropagation(List.of(name)).values().iterator().next().topicId().toString();
  }

  /**
   * Returns the requested factor, or else the highest among {@code existingTopics}. Empty selects
   * the cluster's default.
   */
  private Optional<Short> selectReplicationFactor(Collection<TopicDescription> existingTopics) {
    return Optional.ofNullable(requestedReplicationFactor)
        .or(
            () ->
                existingTopics.stream()
                    .map(topic -> (short) countReplicas(topic))
                    .max(Short::compare));
  }

  /**
   * Returns the lowest replica count among the partitions, since a reassignment raises it
   * temporarily.
   */
  private static int countReplicas(TopicDescription topic) {
    return topic.partitions().stream()
        .mapToInt(partition -> partition.replicas().size())
        .min()
        .orElseThrow();
  }

  /**
   * Returns the lowest replication values among the topics in {@code names}, or empty if none
   * exists.
   */
  Optional<Replication> describeReplication(List<String> names) {
    Collection<TopicDescription> topics = describeExistingTopics(names).values();
    if (topics.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Replication(
            topics.stream().mapToInt(TopicManager::countReplicas).min().orElseThrow(),
            topics.stream()
                .flatMap(topic -> topic.partitions().stream())
                .mapToInt(partition -> partition.isr().size())
                .min()
                .orElseThrow()));
  }

  /**
   * Waits until all of {@code names} can be described, since topic metadata propagates
   * asynchronously.
   */
  private Map<String, TopicDescription> awaitPropagation(List<String> names) {
    long deadline = System.nanoTime() + PROPAGATION_TIMEOUT.toNanos();
    for (; System.nanoTime() < deadline; sleepPollInterval()) {
      Map<String, TopicDescription> descriptions = describeExistingTopics(names);
      if (descriptions.size() == names.size()) {
        return descriptions;
      }
    }
    throw new Unusable(
        "Kafka at %s did not create the topics %s within %d seconds; try again"
            .formatted(access, names, PROPAGATION_TIMEOUT.toSeconds()));
  }

  /**
   * Throws {@link Unusable} if a topic in {@code names} lacks REQUIRED_CONFIG or, when {@code
   * firstStart} is true, infinite retention.
   */
  void checkConfigs(List<String> names, boolean firstStart) {
    Map<String, String> expected = new TreeMap<>(REQUIRED_CONFIG);
    if (firstStart) {
      expected.putAll(INFINITE_RETENTION_CONFIG);
    }
    List<ConfigResource> topics =
        names.stream().map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name)).toList();
    admin
        .describeConfigs(topics)
        .values()
        .forEach(
            (topic, config) ->
                awaitResult(config).ifPresent(c -> checkConfig(topic.name(), c, expected)));
  }

  private static void checkConfig(String topic, Config config, Map<String, String> expected) {
    expected.forEach(
        (key, value) -> {
          String actual = config.get(key).value();
          if (!value.equals(actual)) {
            throw new Unusable(
                "the topic %s has %s=%s; set it to %s with kafka-configs, then restart"
                    .formatted(topic, key, actual, value));
          }
        });
  }

  /** Returns an error message if a topic's id differs from {@code manifest}. */
  Optional<String> detectTopicChange(Manifest manifest) {
    List<String> names = listTopicNames(manifest.active());
    Map<String, TopicDescription> descriptions = describeExistingTopics(names);
    for (String name : names) {
      TopicDescription topic = descriptions.get(name);
      if (topic != null && !topic.topicId().toString().equals(manifest.topicIds().get(name))) {
        return Optional.of(EventLog.describeRecreatedTopic(name));
      }
    }
    return Optional.empty();
  }

  /** Returns the descriptions of the topics in {@code names} that exist. */
  Map<String, TopicDescription> describeExistingTopics(List<String> names) {
    Map<String, TopicDescription> descriptions = new HashMap<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach((name, topic) -> awaitResult(topic).ifPresent(it -> descriptions.put(name, it)));
    return descriptions;
  }

  /**
   * Deletes the topic {@code name}. If the cluster forbids that, logs a warning, and deletes its
   * records if the ACLs allow it.
   */
  void deleteTopic(String name) {
    try {
      awaitResult(admin.deleteTopics(List.of(name)).all());
    } catch (Unusable e) {
      if (e.getCause() instanceof TopicDeletionDisabledException
          || e.getCause() instanceof PolicyViolationException) {
        deleteAllRecords(name);
      } else if (!(e.getCause() instanceof TopicAuthorizationException)) {
        throw e;
      }
      LOG.warn(
          "Kafka forbids deleting the topic {}, which is no longer used; an administrator may delete it",
          name);
    }
  }

  private void deleteAllRecords(String name) {
    Map<TopicPartition, RecordsToDelete> allRecords = new HashMap<>();
    describeExistingTopics(List.of(name)).values().stream()
        .flatMap(topic -> topic.partitions().stream())
        .forEach(
            partition ->
                allRecords.put(
                    new TopicPartition(name, partition.partition()),
                    RecordsToDelete.beforeOffset(-1)));
    try {
      awaitResult(admin.deleteRecords(allRecords).all());
    } catch (Unusable e) {
      LOG.warn("Cannot delete the records of the unused topic {}: {}", name, e.getMessage());
    }
  }

  /**
   * Waits for {@code future}. Returns empty if it failed because the topic is unknown or already
   * exists.
   */
  <T> Optional<T> awaitResult(KafkaFuture<T> future) {
    try {
      return Optional.ofNullable(future.get());
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof UnknownTopicOrPartitionException
          || cause instanceof TopicExistsException) {
        return Optional.empty();
      }
      throw EventLog.translateException(access, cause == null ? e : cause);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private static void sleepPollInterval() {
    try {
      Thread.sleep(PROPAGATION_POLL_MILLIS);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
