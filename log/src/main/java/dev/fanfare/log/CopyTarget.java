package dev.fanfare.log;

import dev.fanfare.events.Topic;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/**
 * The input topics of a namespace that a copy creates. They use CreateTime until the copy's last
 * step, which preserves the arrival times and makes processors reject an incomplete copy.
 */
public record CopyTarget(EventLog log) {
  private static final String CREATE_TIME = "CreateTime";

  /**
   * Returns true if all input topics exist and use LogAppendTime, so that processors may have used
   * them.
   */
  public boolean isActivated() {
    return log.getAdmin().describeConfigs(listInputResources()).values().values().stream()
        .allMatch(
            future ->
                log.getTopicManager()
                    .awaitResult(future)
                    .filter(
                        config ->
                            !config
                                .get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)
                                .value()
                                .equals(CREATE_TIME))
                    .isPresent());
  }

  private List<ConfigResource> listInputResources() {
    return Topic.INPUTS.stream()
        .map(
            topic -> new ConfigResource(ConfigResource.Type.TOPIC, log.getNamespace().topic(topic)))
        .toList();
  }

  /** Creates the input topics. An empty {@code replicationFactor} selects the cluster's default. */
  void createInputTopics(int shardCount, Optional<Short> replicationFactor) {
    Map<String, String> config = new HashMap<>(TopicManager.REQUIRED_CONFIG);
    config.putAll(TopicManager.INFINITE_RETENTION_CONFIG);
    config.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, CREATE_TIME);
    List<NewTopic> topics =
        listInputResources().stream()
            .map(
                input ->
                    new NewTopic(input.name(), Optional.of(shardCount), replicationFactor)
                        .configs(config))
            .toList();
    log.getTopicManager().awaitResult(log.getAdmin().createTopics(topics).all());
  }

  /** Switches the input topics to LogAppendTime, so that processors accept them. */
  public void activateTopics() {
    AlterConfigOp change =
        new AlterConfigOp(
            new ConfigEntry(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime"),
            AlterConfigOp.OpType.SET);
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    listInputResources().forEach(input -> changes.put(input, List.of(change)));
    log.getTopicManager().awaitResult(log.getAdmin().incrementalAlterConfigs(changes).all());
  }
}
