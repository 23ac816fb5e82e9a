package dev.fanfare.testkit.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class ServerFixturesTest {
  @Test
  void sharedKafkaCreatesTopics() throws Exception {
    try (Admin admin =
        Admin.create(Map.of("bootstrap.servers", SharedServers.getKafkaBootstrap()))) {
      String topic = SharedServers.newNamespace().rejectsTopic();
      var created = admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1)));
      assertThat(created.numPartitions(topic).get()).isEqualTo(3);
    }
  }

  @Test
  void durableRedisKeepsAcknowledgedWritesWhenKilled() {
    try (RedisProcess redis = RedisProcess.startDurable()) {
      redis.execute("SET", "k", "é");
      redis.restart();
      assertThat(redis.execute("GET", "k")).isEqualTo("é");
    }
  }

  @Test
  void redisRestoresSnapshotThenRestartsEmpty() {
    try (RedisProcess redis = RedisProcess.start()) {
      redis.execute("SET", "k", "old");
      byte[] snapshot = redis.takeSnapshot();
      redis.execute("SET", "k", "new");
      redis.restoreSnapshot(snapshot);
      assertThat(redis.execute("GET", "k")).isEqualTo("old");
      redis.restart();
      assertThat(redis.execute("DBSIZE")).isEqualTo("0");
    }
  }

  @Test
  void proxyDropsReplyAfterRedisExecutesCommand() {
    try (RedisProcess redis = RedisProcess.start();
        FaultInjectingProxy proxy = FaultInjectingProxy.start(redis.getUri())) {
      int port = URI.create(proxy.getUri()).getPort();
      proxy.dropReplyTo("INCR");
      assertThat(RespClient.execute(port, "PING")).isEqualTo("PONG");
      assertThatThrownBy(() -> RespClient.execute(port, "INCR", "n"))
          .isInstanceOf(UncheckedIOException.class);
      assertThat(RespClient.execute(port, "INCR", "n")).isEqualTo("2");
      assertThat(proxy.getDroppedReplyCount()).isEqualTo(1);
    }
  }

  @Test
  void clusterMigratesSlotWithItsKeys() {
    try (RedisCluster cluster = RedisCluster.startWithReplicas()) {
      int slot = cluster.getSlot("k");
      RedisProcess from = cluster.getSlotOwner(slot);
      from.execute("SET", "k", "v");
      RedisProcess to = cluster.getPrimaries().stream().filter(n -> n != from).findFirst().get();
      cluster.migrateSlot(slot, to);
      assertThat(cluster.getSlotOwner(slot)).isSameAs(to);
      assertThat(to.execute("GET", "k")).isEqualTo("v");
    }
  }
}
