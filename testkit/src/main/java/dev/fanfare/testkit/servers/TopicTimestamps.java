package dev.fanfare.testkit.servers;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.awaitility.Awaitility;

/** Simulates a broker's clock: with {@code CreateTime}, a test chooses each record's timestamp. */
public final class TopicTimestamps {
  private static final String CONFIG_NAME = "message.timestamp.type";

  private TopicTimestamps() {}

  /** Sets the timestamp type of {@code topics}, and waits until the broker reports it. */
  public static void setTimestampType(Admin admin, List<String> topics, String type) {
    var operation = new AlterConfigOp(new ConfigEntry(CONFIG_NAME, type), AlterConfigOp.OpType.SET);
    // By default, a broker rejects a producer's timestamp that is more than an hour ahead.
    var allowFuture =
        new AlterConfigOp(
            new ConfigEntry("message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE)),
            AlterConfigOp.OpType.SET);
    Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
    topics.forEach(
        topic ->
            changes.put(
                new ConfigResource(ConfigResource.Type.TOPIC, topic),
                List.of(operation, allowFuture)));
    admin.incrementalAlterConfigs(changes).all().toCompletionStage().toCompletableFuture().join();
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () ->
                admin.describeConfigs(changes.keySet()).all().get().values().stream()
                    .allMatch(config -> config.get(CONFIG_NAME).value().equals(type)));
  }
}
