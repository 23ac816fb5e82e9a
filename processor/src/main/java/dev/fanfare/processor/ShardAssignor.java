package dev.fanfare.processor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Assigns all partitions of a shard to one group member. Partition p of every topic belongs to the
 * shard {@code p % shardCount}. Kafka's RangeAssignor would split shards once the topics' partition
 * counts differ. Public, because Kafka instantiates it.
 */
public final class ShardAssignor implements ConsumerPartitionAssignor, Configurable {
  /** The consumer property that holds the shard count, as an Integer. */
  static final String SHARD_COUNT_CONFIG = "fanfare.shard.count";

  private int shardCount;

  @Override
  public void configure(Map<String, ?> configs) {
    shardCount = (Integer) Objects.requireNonNull(configs.get(SHARD_COUNT_CONFIG));
  }

  @Override
  public String name() {
    return "fanfare-shards";
  }

  @Override
  public GroupAssignment assign(Cluster metadata, GroupSubscription groupSubscription) {
    var members = new ArrayList<>(groupSubscription.groupSubscription().entrySet());
    // A static member's instance id survives a restart, so it regains the same shards.
    members.sort(
        Comparator.comparing(
            member -> member.getValue().groupInstanceId().orElse(member.getKey())));
    Map<String, ConsumerPartitionAssignor.Assignment> assignments = new HashMap<>();
    for (int index = 0; index < members.size(); index++) {
      List<TopicPartition> partitions = new ArrayList<>();
      for (String topic : members.get(index).getValue().topics()) {
        for (PartitionInfo partition : metadata.partitionsForTopic(topic)) {
          if (partition.partition() % shardCount % members.size() == index) {
            partitions.add(new TopicPartition(topic, partition.partition()));
          }
        }
      }
      assignments.put(members.get(index).getKey(), new Assignment(partitions));
    }
    return new GroupAssignment(assignments);
  }
}
