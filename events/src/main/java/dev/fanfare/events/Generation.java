package dev.fanfare.events;

/**
 * One materialization of the log. Each generation has its own Redis keys, relay topic and consumer
 * group, so a rebuild can run while the active generation serves reads.
 *
 * @param id alphanumeric, and unique within the namespace
 */
public record Generation(Namespace namespace, String id, Settings settings) {
  /** Returns the Kafka name of {@code topic} for this generation. */
  public String topicName(Topic topic) {
    return namespace.topic(topic) + (topic == Topic.RELAY ? "." + id : "");
  }

  public String consumerGroupId() {
    return namespace + ".processors." + id;
  }
}
