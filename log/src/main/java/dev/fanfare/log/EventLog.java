package dev.fanfare.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Replication;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.StoredFormat;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The topics and manifest of one namespace in Kafka. Blocking methods throw {@link Unusable} if
 * Kafka is unavailable.
 */
public final class EventLog implements AutoCloseable {
  /** The recovery hint for errors that report records missing from the log. */
  public static final String RECOVERY_HINT =
      "restore the log and run `fanfare rebuild`, or run `fanfare rebuild --accept-loss`";

  static final Duration API_TIMEOUT = Duration.ofSeconds(10);
  static final int GENERATION_ID_BYTES = 3;
  private static final int SECRET_BYTES = 32;

  private final KafkaAccess access;
  private final Namespace namespace;
  private final Admin admin;
  private final TopicManager topicManager;
  private final ManifestStore manifestStore;

  /**
   * Creates the Admin client. It connects lazily, so an unavailable Kafka fails the first request.
   */
  public static EventLog open(KafkaAccess access, Namespace namespace) {
    return open(access, namespace, null);
  }

  /**
   * Opens a log that creates topics with {@code replicationFactor} replicas. Null selects the
   * factor of the namespace's existing topics, or else the cluster's default.
   */
  public static EventLog open(
      KafkaAccess access, Namespace namespace, @Nullable Short replicationFactor) {
    try {
      return new EventLog(access, namespace, replicationFactor);
    } catch (KafkaException e) {
      throw translateException(access, e);
    }
  }

  private EventLog(KafkaAccess access, Namespace namespace, @Nullable Short replicationFactor) {
    this.access = access;
    this.namespace = namespace;
    int timeoutMillis = (int) API_TIMEOUT.toMillis();
    admin =
        access.createAdmin(
            Map.of(
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                timeoutMillis,
                AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
                timeoutMillis / 2,
                AdminClientConfig.RETRY_BACKOFF_MS_CONFIG,
                20));
    topicManager = new TopicManager(admin, access, replicationFactor);
    manifestStore = new ManifestStore(access, namespace, this::findEndOffset);
  }

  public KafkaAccess getKafkaAccess() {
    return access;
  }

  public Namespace getNamespace() {
    return namespace;
  }

  TopicManager getTopicManager() {
    return topicManager;
  }

  public String fetchClusterId() {
    return topicManager.awaitResult(admin.describeCluster().clusterId()).orElse("");
  }

  /** Returns the underlying Admin client. */
  public Admin getAdmin() {
    return admin;
  }

  /**
   * Creates the namespace with {@code providedSettings}, or verifies that they match its stored
   * settings. Returns the active manifest.
   */
  public Manifest ensureNamespace(Map<Setting, String> providedSettings) {
    Settings requested = new Settings(providedSettings);
    Optional<Manifest> found = findManifest();
    found.ifPresent(this::checkExistingNamespace);
    Manifest manifest = found.orElseGet(() -> createNamespace(1, requested));
    for (Setting setting : providedSettings.keySet()) {
      String stored = manifest.active().settings().getValues().get(setting);
      String value = requested.getValues().get(setting);
      if (!Objects.equals(stored, value)) {
        String recoveryHint =
            setting == Setting.SHARDS
                ? "`fanfare namespace copy NEW --shards " + value + "`"
                : "`fanfare rebuild --" + setting + " " + value + "`";
        throw new Unusable(
            "the namespace %s has --%s %s, not %s; to change it, run %s"
                .formatted(namespace, setting, stored, value, recoveryHint));
      }
    }
    return manifest;
  }

  private void checkExistingNamespace(Manifest manifest) {
    topicManager.checkConfigs(TopicManager.listTopicNames(manifest.active()), false);
    topicManager.checkConfigs(List.of(namespace.manifestsTopic()), true);
    topicManager.createMissingTopics(Map.of(namespace.settingsTopic(), 1), false);
    manifestStore.ensureSenderSettings(manifest);
  }

  /**
   * Proposes a manifest with a new secret, for a namespace that has none. Returns the active
   * manifest.
   */
  public Manifest createNamespace(int revision, Settings settings) {
    Manifest proposed = prepareManifest(revision, generateRandomHex(SECRET_BYTES), settings);
    Manifest accepted = manifestStore.proposeManifest(proposed);
    if (!accepted.equals(proposed)) {
      deleteGenerationResources(proposed.active());
    }
    return accepted;
  }

  /**
   * Returns the active manifest. Throws {@link Unusable} if the namespace does not exist, has lost
   * its manifest or requires an upgrade.
   */
  public Manifest fetchManifest() {
    return findManifest().orElseThrow(this::createNoNamespaceError);
  }

  /** Returns the shard count, reading only the topic that senders may read. */
  public int fetchShardCount() {
    return manifestStore.findShardCount().orElseThrow(this::createNoNamespaceError);
  }

  private Unusable createNoNamespaceError() {
    return new Unusable(
        "Kafka at %s has no namespace %s; start `fanfare up` or `fanfare process` first"
            .formatted(access, namespace));
  }

  /** Returns the active manifest if 0.1 wrote it, which means that the log requires an upgrade. */
  public Optional<Manifest> findFormatOneManifest() {
    return manifestStore.findManifest().filter(Manifest::requiresUpgrade);
  }

  /** Returns the ids of all generations that were active. They identify the views of this log. */
  public List<String> listGenerationIds() {
    return manifestStore.listGenerationIds();
  }

  /**
   * Returns the ids of the generations that were active before the last compaction of {@code
   * manifest}, oldest first. Their views may contain removed data.
   */
  public List<String> listObsoleteGenerationIds(Manifest manifest) {
    CompactedLog compacted = manifest.compacted();
    if (compacted == null) {
      return List.of();
    }
    List<String> ids = listGenerationIds();
    int endIndex =
        ids.indexOf(manifest.active().id()) - (manifest.revision() - compacted.revision());
    return ids.subList(0, Math.max(0, endIndex));
  }

  long fetchActiveManifestOffset() {
    return manifestStore.fetchActiveOffset();
  }

  /** Returns true if the namespace was in use, but its manifest has expired or was deleted. */
  public boolean isManifestLost() {
    // The last read excludes a namespace that another process has just created.
    return manifestStore.findManifest().isEmpty()
        && (manifestStore.wasWritten() || hasProcessedTopics())
        && manifestStore.findManifest().isEmpty();
  }

  /**
   * Returns true if there are both events and a relay topic. Either alone occurs in a first start:
   * an operator may create and fill the input topics, and a first start may be interrupted.
   */
  private boolean hasProcessedTopics() {
    if (listRelayGenerationIds().isEmpty()) {
      return false;
    }
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topicManager
        .describeExistingTopics(Topic.INPUTS.stream().map(namespace::topic).toList())
        .forEach(
            (name, topic) ->
                topic
                    .partitions()
                    .forEach(
                        partition ->
                            request.put(
                                new TopicPartition(name, partition.partition()),
                                OffsetSpec.latest())));
    return topicManager
        .awaitResult(admin.listOffsets(request).all())
        .orElse(Map.of())
        .values()
        .stream()
        .anyMatch(end -> end.offset() > 0);
  }

  private Optional<Manifest> findManifest() {
    Optional<Manifest> found = manifestStore.findManifest();
    found.ifPresent(manifestStore::checkFormat);
    if (found.isEmpty() && isManifestLost()) {
      throw new Unusable(
          ("the namespace %s was in use, but its settings and secret are missing from the topic %s (in 0.1, %s);"
                  + " restore the topic, or run `fanfare rebuild --accept-loss --replace-view`, which changes the winners of draws that have no seed")
              .formatted(namespace, namespace.manifestsTopic(), namespace.settingsTopic()));
    }
    return found;
  }

  /** Returns the end offset of {@code partition}, or empty if its topic does not exist. */
  Optional<Long> findEndOffset(TopicPartition partition) {
    if (topicManager.describeExistingTopics(List.of(partition.topic())).isEmpty()) {
      return Optional.empty();
    }
    var endOffsets = admin.listOffsets(Map.of(partition, OffsetSpec.latest()));
    return topicManager
        .awaitResult(endOffsets.partitionResult(partition))
        .map(info -> info.offset());
  }

  /**
   * Creates the topics of a new generation with {@code settings}, and returns the manifest that
   * follows {@code current}. It becomes active only through {@link #proposeManifest}. If 0.1 wrote
   * {@code current}, the result has a new secret and a boundary that includes every record.
   */
  public Manifest prepareNextManifest(Manifest current, Settings settings) {
    if (current.requiresUpgrade()) {
      return prepareManifest(current.revision() + 1, generateRandomHex(SECRET_BYTES), settings)
          .withUpgrade(UpgradeBoundary.ofWholeLog(current, listGenerationIds()));
    }
    Manifest next =
        prepareManifest(current.revision() + 1, current.secret(), settings)
            .withRemovals(current.removals())
            .withCompacted(current.compacted());
    UpgradeBoundary boundary = current.upgrade();
    if (boundary == null) {
      return next;
    }
    // Records appended to a recreated or truncated topic are in the current format.
    Map<Topic, long[]> endOffsets = listEndOffsets(next.active(), Topic.INPUTS).join();
    endOffsets
        .keySet()
        .removeIf(
            topic ->
                !Objects.equals(
                    current.topicIds().get(namespace.topic(topic)),
                    next.topicIds().get(namespace.topic(topic))));
    return next.withUpgrade(boundary.limitTo(endOffsets));
  }

  private Manifest prepareManifest(int revision, String secret, Settings settings) {
    Generation generation =
        new Generation(namespace, generateRandomHex(GENERATION_ID_BYTES), settings);
    Map<String, Integer> partitions = new HashMap<>();
    TopicManager.listTopicNames(generation)
        .forEach(name -> partitions.put(name, settings.getShardCount()));
    partitions.put(namespace.settingsTopic(), 1);
    partitions.put(namespace.manifestsTopic(), 1);
    partitions.put(namespace.rejectsTopic(), 1);
    try {
      Map<String, String> topicIds = topicManager.createMissingTopics(partitions, revision == 1);
      topicManager.checkConfigs(List.copyOf(partitions.keySet()), revision == 1);
      topicIds.keySet().retainAll(TopicManager.listTopicNames(generation));
      return new Manifest(
          StoredFormat.KAFKA_LOG.getVersion(),
          revision,
          secret,
          generation,
          topicIds,
          Map.of(),
          Map.of(),
          null,
          null,
          Removals.NONE);
    } catch (Unusable e) {
      if (!(e.getCause() instanceof TimeoutException)) {
        deleteGenerationResources(generation);
      }
      throw e;
    }
  }

  /**
   * Activates {@code nextManifest} unless a concurrent proposal of the same revision was appended
   * first. Returns the active manifest.
   */
  public Manifest proposeManifest(Manifest nextManifest) {
    return manifestStore.proposeManifest(nextManifest);
  }

  /** Creates the draws topic if it is missing. */
  public DrawTopic ensureDrawTopic() {
    // The manifests topic supplies the replication factor.
    topicManager.createMissingTopics(
        Map.of(namespace.drawsTopic(), 1, namespace.manifestsTopic(), 1), false);
    topicManager.checkConfigs(List.of(namespace.drawsTopic()), true);
    return new DrawTopic(access, namespace);
  }

  /** Deletes the relay topic and the consumer group of {@code generation}. */
  public void deleteGenerationResources(Generation generation) {
    // This fails while the group still has a member, in which case Kafka expires the group later.
    var unused = admin.deleteConsumerGroups(List.of(generation.consumerGroupId()));
    topicManager.deleteTopic(generation.topicName(Topic.RELAY));
  }

  /** Returns the offsets that the consumer group of {@code generation} has committed. */
  public Map<TopicPartition, OffsetAndMetadata> fetchGroupOffsets(Generation generation) {
    return topicManager
        .awaitResult(
            admin
                .listConsumerGroupOffsets(generation.consumerGroupId())
                .partitionsToOffsetAndMetadata())
        .orElse(Map.of());
  }

  /** Returns the ids of the generations that have a relay topic. */
  public Set<String> listRelayGenerationIds() {
    String prefix = new Generation(namespace, "", Settings.DEFAULTS).topicName(Topic.RELAY);
    Set<String> ids = new HashSet<>();
    for (String name : topicManager.awaitResult(admin.listTopics().names()).orElseThrow()) {
      if (name.startsWith(prefix)) {
        ids.add(name.substring(prefix.length()));
      }
    }
    return ids;
  }

  /** Returns the ids of the generations that have a relay topic and no active consumer. */
  public Set<String> listIdleGenerations(Settings settings) {
    Set<String> idleIds = listRelayGenerationIds();
    for (GroupListing group : topicManager.awaitResult(admin.listGroups().all()).orElseThrow()) {
      if (group.groupState().filter(GroupState.EMPTY::equals).isEmpty()) {
        idleIds.removeIf(
            id ->
                new Generation(namespace, id, settings).consumerGroupId().equals(group.groupId()));
      }
    }
    return idleIds;
  }

  /** Returns the members of the consumer group of {@code generation}. */
  public Collection<MemberDescription> listConsumers(Generation generation) {
    String groupId = generation.consumerGroupId();
    try {
      var groups = topicManager.awaitResult(admin.describeConsumerGroups(List.of(groupId)).all());
      return groups.orElseThrow().values().iterator().next().members();
    } catch (Unusable e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return List.of();
      }
      throw e;
    }
  }

  /** Returns the unresolved dead letters of the active generation, deduplicated, oldest first. */
  public Collection<DeadLetterRecord> listDeadLetters() {
    Map<String, DeadLetterRecord> deadLetters = new LinkedHashMap<>();
    scanDeadLetters(fetchManifest().active(), deadLetters::put, deadLetters::remove);
    return deadLetters.values();
  }

  /**
   * Passes each dead letter of {@code generation} with its key to {@code deadLetterHandler}, and
   * the key of each one that a redrive has resolved to {@code tombstoneHandler}, in offset order.
   */
  public void scanDeadLetters(
      Generation generation,
      BiConsumer<String, DeadLetterRecord> deadLetterHandler,
      Consumer<String> tombstoneHandler) {
    String prefix = generation.id() + "/";
    TopicPartition partition = new TopicPartition(namespace.rejectsTopic(), 0);
    PartitionReader.readFromBeginning(
        access,
        partition,
        findEndOffset(partition).orElse(0L),
        record -> {
          String key = record.key() == null ? "" : new String(record.key(), UTF_8);
          if (record.value() == null) {
            tombstoneHandler.accept(key);
          } else if (key.startsWith(prefix)) {
            deadLetterHandler.accept(key, Json.read(record.value(), DeadLetterRecord.class));
          }
        });
  }

  /** Returns an error message with a recovery hint if a topic of {@code manifest} was recreated. */
  public Optional<String> detectTopicChange(Manifest manifest) {
    return topicManager.detectTopicChange(manifest);
  }

  /** Returns the error message for a topic whose id has changed. */
  public static String describeRecreatedTopic(String name) {
    return "the topic " + name + " was deleted and recreated; " + RECOVERY_HINT;
  }

  /** Returns the replication of the topics of {@code generation}, or empty if none exists. */
  public Optional<Replication> describeReplication(Generation generation) {
    return topicManager.describeReplication(TopicManager.listTopicNames(generation));
  }

  /** Returns the end offsets of {@code topics}, each as an array indexed by partition. */
  public CompletableFuture<Map<Topic, long[]>> listEndOffsets(
      Generation generation, Collection<Topic> topics) {
    return listOffsets(generation, topics, OffsetSpec.latest());
  }

  /**
   * Returns the offsets that {@code spec} selects in {@code topics}, each as an array indexed by
   * partition. The array of an input topic is longer than the shard count if partitions were added
   * to it.
   */
  public CompletableFuture<Map<Topic, long[]>> listOffsets(
      Generation generation, Collection<Topic> topics, OffsetSpec spec) {
    // Kafka's futures reject external completion, which a caller's timeout requires.
    CompletableFuture<Map<Topic, long[]>> result = new CompletableFuture<>();
    var unused =
        admin
            .describeTopics(topics.stream().map(generation::topicName).toList())
            .allTopicNames()
            .toCompletionStage()
            .thenCompose(descriptions -> listOffsets(generation, topics, descriptions, spec))
            .whenComplete(
                (offsets, failure) -> {
                  if (failure != null) {
                    result.completeExceptionally(translateException(access, failure));
                  } else {
                    result.complete(offsets);
                  }
                });
    return result;
  }

  private CompletionStage<Map<Topic, long[]>> listOffsets(
      Generation generation,
      Collection<Topic> topics,
      Map<String, TopicDescription> descriptions,
      OffsetSpec spec) {
    int shardCount = generation.settings().getShardCount();
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    Map<String, long[]> offsetsByName = new HashMap<>();
    Map<Topic, long[]> offsetsByTopic = new EnumMap<>(Topic.class);
    for (Topic topic : topics) {
      String name = generation.topicName(topic);
      int partitionCount = Objects.requireNonNull(descriptions.get(name)).partitions().size();
      long[] offsets =
          new long[topic == Topic.RELAY ? shardCount : Math.max(shardCount, partitionCount)];
      offsetsByTopic.put(topic, offsets);
      offsetsByName.put(name, offsets);
      for (int partition = 0; partition < offsets.length; partition++) {
        request.put(new TopicPartition(name, partition), spec);
      }
    }
    return admin
        .listOffsets(request)
        .all()
        .toCompletionStage()
        .thenApply(
            found -> {
              found.forEach(
                  (partition, info) ->
                      Objects.requireNonNull(offsetsByName.get(partition.topic()))[
                              partition.partition()] =
                          info.offset());
              return offsetsByTopic;
            });
  }

  /** Translates a Kafka client {@code failure} to an exception with a single-line message. */
  public static Unusable translateException(KafkaAccess access, Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (Stream.of(cause.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith("JaasConfig"))) {
      // Omit the cause: Kafka's message quotes the offending token, which may be part of the
      // password.
      return new Unusable(
          "cannot parse sasl.jaas.config; check its quotes, backslashes and closing semicolon");
    }
    String reason =
        cause instanceof TimeoutException
            ? "request timed out; check that Kafka is running and that --kafka and --kafka-config are correct"
            : cause.getMessage();
    return new Unusable("cannot use Kafka at " + access + ": " + reason, cause);
  }

  static String generateRandomHex(int length) {
    byte[] bytes = new byte[length];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
