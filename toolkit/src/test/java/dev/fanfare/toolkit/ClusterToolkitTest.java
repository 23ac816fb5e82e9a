package dev.fanfare.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.redis.Redis;
import dev.fanfare.testkit.servers.RedisCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ClusterToolkitTest extends ToolkitContract {
  private static RedisCluster cluster;
  private static Redis redis;

  @BeforeAll
  static void startCluster() {
    cluster = RedisCluster.startWithReplicas();
    redis = Redis.connect(cluster.getUri());
  }

  @AfterAll
  static void stopCluster() {
    redis.close();
    cluster.close();
  }

  @Override
  Redis getRedis() {
    return redis;
  }

  @Test
  void serialIsReturnedOnlyAfterReplicaAcknowledges() {
    String key = RetryingConnection.decodeUtf8(new ToolkitKeys(namespace).getSerialKey("orders"));
    RedisProcess primary = cluster.getSlotOwner(cluster.getSlot(key));
    RedisProcess replica = cluster.getNodes().get(cluster.getNodes().indexOf(primary) + 3);
    assertThat(toolkit.serials().take("orders", 1).join().last()).isEqualTo(1);
    Call call = Call.withKey("second");
    replica.suspend();
    try {
      assertThatThrownBy(() -> toolkit.serials().take("orders", 1, call).join())
          .hasMessageContaining("no Redis replica confirmed");
    } finally {
      replica.resume();
    }
    cluster.awaitHealthy();
    assertThat(toolkit.serials().take("orders", 1, call).join().last()).isEqualTo(2);
  }

  @Test
  void pushesSucceedDuringSlotMigration() {
    int slot =
        cluster.getSlot(
            RetryingConnection.decodeUtf8(new ToolkitKeys(namespace).getListKey("moving")));
    RedisProcess sourceNode = cluster.getSlotOwner(slot);
    List<RedisProcess> otherPrimaries =
        cluster.getPrimaries().stream().filter(node -> node != sourceNode).toList();
    long pushCount = toolkit.lists().push("moving", parseJson("0")).join();
    var migration =
        CompletableFuture.runAsync(() -> cluster.migrateSlot(slot, otherPrimaries.get(0)));
    while (!migration.isDone()) {
      Call call = Call.withKey("push " + pushCount);
      assertThat(toolkit.lists().push("moving", parseJson("0"), call).join())
          .isEqualTo(++pushCount);
    }
    migration.join();
    assertThat(toolkit.lists().push("moving", parseJson("0")).join()).isEqualTo(pushCount + 1);
  }
}
