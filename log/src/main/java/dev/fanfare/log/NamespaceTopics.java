package dev.fanfare.log;

import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/** Lists and deletes the topics of whole namespaces. */
public record NamespaceTopics(EventLog log) {
  /** Returns the names of the namespaces in the cluster, sorted. */
  public List<String> listNamespaces() {
    Set<String> topics = listAllTopics();
    return topics.stream()
        .map(topic -> topic.split("\\.", 2)[0])
        .distinct()
        .filter(
            name -> Topic.INPUTS.stream().allMatch(input -> topics.contains(name + "." + input)))
        .sorted()
        .toList();
  }

  /**
   * Returns the topics of the log's namespace. Another application's topics with the same prefix
   * are excluded.
   */
  public List<String> listTopics() {
    String inputs = String.join("|", Topic.INPUTS.stream().map(Topic::toString).toList());
    String pattern =
        log.getNamespace()
            + "\\.("
            + inputs
            + "|rejects|settings|manifests|ingest-offsets|draws|(relay|compacted)\\..+)";
    return listAllTopics().stream().filter(topic -> topic.matches(pattern)).sorted().toList();
  }

  /** Returns the number of offsets that {@code topics} retain. */
  public long countRecords(List<String> topics) {
    List<TopicPartition> partitions = new ArrayList<>();
    log.getTopicManager()
        .describeExistingTopics(topics)
        .forEach(
            (name, topic) ->
                topic
                    .partitions()
                    .forEach(
                        partition ->
                            partitions.add(new TopicPartition(name, partition.partition()))));
    return sumOffsets(partitions, OffsetSpec.latest())
        - sumOffsets(partitions, OffsetSpec.earliest());
  }

  private long sumOffsets(List<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, spec));
    return log
        .getTopicManager()
        .awaitResult(log.getAdmin().listOffsets(request).all())
        .orElse(Map.of())
        .values()
        .stream()
        .mapToLong(info -> info.offset())
        .sum();
  }

  /**
   * Returns the bytes of each of the namespace's topics, by name. Each partition counts once, with
   * its largest replica. Throws {@link Unusable} without the Describe ACL on the cluster.
   */
  public Map<String, Long> fetchTopicBytes() {
    TopicManager topicManager = log.getTopicManager();
    List<Integer> brokerIds =
        topicManager.awaitResult(log.getAdmin().describeCluster().nodes()).orElseThrow().stream()
            .map(Node::id)
            .toList();
    Map<TopicPartition, Long> partitionBytes = new HashMap<>();
    for (var directories :
        topicManager
            .awaitResult(log.getAdmin().describeLogDirs(brokerIds).allDescriptions())
            .orElseThrow()
            .values()) {
      for (LogDirDescription directory : directories.values()) {
        directory
            .replicaInfos()
            .forEach(
                (partition, replica) -> partitionBytes.merge(partition, replica.size(), Math::max));
      }
    }
    Map<String, Long> topicBytes = new TreeMap<>();
    listTopics().forEach(topic -> topicBytes.put(topic, 0L));
    partitionBytes.forEach(
        (partition, bytes) ->
            topicBytes.computeIfPresent(partition.topic(), (topic, sum) -> sum + bytes));
    return topicBytes;
  }

  /** Returns true if a processor or a repair command consumes the namespace. */
  public boolean hasConsumers() {
    return log
        .getTopicManager()
        .awaitResult(log.getAdmin().listGroups().all())
        .orElseThrow()
        .stream()
        .anyMatch(
            group ->
                group.groupId().startsWith(log.getNamespace() + ".processors.")
                    && group.groupState().filter(GroupState.EMPTY::equals).isEmpty());
  }

  /** Deletes {@code topics}. Throws {@link Unusable} if Kafka forbids it. */
  public void deleteTopics(List<String> topics) {
    log.getAdmin()
        .deleteTopics(topics)
        .topicNameValues()
        .values()
        .forEach(log.getTopicManager()::awaitResult);
  }

  private Set<String> listAllTopics() {
    return log.getTopicManager().awaitResult(log.getAdmin().listTopics().names()).orElseThrow();
  }
}
