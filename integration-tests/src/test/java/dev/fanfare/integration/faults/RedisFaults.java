package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.testkit.servers.FaultInjectingProxy;
import dev.fanfare.testkit.servers.RedisCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.RedisSentinel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Faults of a deployment's Redis, for each topology. */
final class RedisFaults {
  private RedisFaults() {}

  static List<Fault> forStandalone(RedisProcess redis, FaultInjectingProxy proxy) {
    return List.of(
        Fault.createUnrepeated("kill -9 Redis and restart it empty", random -> restartEmpty(redis)),
        Fault.of(
            "restore Redis from a stale snapshot", random -> restoreStaleSnapshot(redis, random)),
        Fault.of("drop the reply to a commit", random -> dropCommitReply(proxy)),
        createOutOfMemoryFault(random -> redis));
  }

  static List<Fault> forCluster(RedisCluster cluster) {
    Function<RandomGenerator, RedisProcess> randomOwner =
        random -> cluster.getSlotOwner(pickShardSlot(cluster, random));
    return List.of(
        Fault.of(
            "kill -9 a Cluster primary", random -> failOver(cluster, randomOwner.apply(random))),
        Fault.of("migrate a shard's slot", random -> migrateSlot(cluster, random)),
        createFlushFault(randomOwner),
        createOutOfMemoryFault(randomOwner));
  }

  static List<Fault> forSentinel(RedisSentinel sentinel) {
    return List.of(
        Fault.createSlow("kill -9 a Sentinel primary", random -> failOver(sentinel)),
        Fault.createSlow(
            "force a Sentinel failover of a running primary", random -> forceFailover(sentinel)),
        createFlushFault(random -> sentinel.getPrimary()),
        createOutOfMemoryFault(random -> sentinel.getPrimary()));
  }

  private static Fault createFlushFault(Function<RandomGenerator, RedisProcess> nodeSelector) {
    return Fault.createUnrepeated(
        "FLUSHALL",
        random -> {
          RedisProcess redis = nodeSelector.apply(random);
          awaitCommit(redis);
          assertThat(redis.execute("FLUSHALL")).isEqualTo("OK");
        });
  }

  private static Fault createOutOfMemoryFault(
      Function<RandomGenerator, RedisProcess> nodeSelector) {
    return Fault.of(
        "Redis out of memory",
        random -> {
          RedisProcess redis = nodeSelector.apply(random);
          redis.execute("CONFIG", "RESETSTAT");
          redis.execute("CONFIG", "SET", "maxmemory", "1");
          FaultTiming.waitUntil(
              "Redis to reject a write",
              () -> redis.execute("INFO", "errorstats").contains("errorstat_OOM"));
          FaultTiming.sleepMillis(random.nextInt(1500));
          redis.execute("CONFIG", "SET", "maxmemory", "0");
        });
  }

  private static void restartEmpty(RedisProcess redis) {
    awaitCommit(redis);
    redis.restart();
    assertThat(redis.getProcess().readOutput()).doesNotContain("DB loaded from");
  }

  private static void restoreStaleSnapshot(RedisProcess redis, RandomGenerator random) {
    awaitCommit(redis);
    byte[] snapshot = redis.takeSnapshot();
    awaitCommit(redis);
    FaultTiming.sleepMillis(random.nextInt(2000));
    redis.restoreSnapshot(snapshot);
    assertThat(redis.getProcess().readOutput()).contains("DB loaded from disk");
  }

  private static void dropCommitReply(FaultInjectingProxy proxy) {
    int before = proxy.getDroppedReplyCount();
    // Only a commit contains a checkpoint, which has this field.
    proxy.dropReplyTo("\"positions\"");
    FaultTiming.waitUntil(
        "a commit reply to be dropped", () -> proxy.getDroppedReplyCount() > before);
  }

  private static void failOver(RedisCluster cluster, RedisProcess primary) {
    // A replica that has never synchronized with its primary is not eligible for election.
    FaultTiming.waitUntil("every replica to replicate", () -> cluster.getPrimaries().size() == 3);
    cluster.awaitHealthy();
    primary.kill();
    FaultTiming.waitUntil("a replica to be promoted", () -> cluster.getPrimaries().size() == 3);
    primary.restart();
    FaultTiming.waitUntil("the old primary to be demoted", () -> !primary.isPrimary());
  }

  private static void migrateSlot(RedisCluster cluster, RandomGenerator random) {
    cluster.awaitHealthy();
    int slot = pickShardSlot(cluster, random);
    RedisProcess from = cluster.getSlotOwner(slot);
    List<RedisProcess> others =
        cluster.getPrimaries().stream().filter(n -> !n.equals(from)).toList();
    RedisProcess to = others.get(random.nextInt(others.size()));
    FaultTiming.waitUntil("the slot to have keys", () -> countKeys(from, slot) > 1);
    cluster.migrateSlot(slot, to);
    assertThat(countKeys(to, slot)).isGreaterThan(1);
    assertThat(countKeys(from, slot)).isZero();
  }

  private static int pickShardSlot(RedisCluster cluster, RandomGenerator random) {
    return cluster.getSlot("{" + random.nextInt(Deployment.SETTINGS.getShardCount()) + "}");
  }

  private static long countKeys(RedisProcess redis, int slot) {
    return Long.parseLong(redis.execute("CLUSTER", "COUNTKEYSINSLOT", Integer.toString(slot)));
  }

  private static void failOver(RedisSentinel sentinel) {
    sentinel.awaitHealthy();
    RedisProcess oldPrimary = sentinel.failOver();
    oldPrimary.restart();
    sentinel.awaitDemotion(oldPrimary);
  }

  /** Causes a temporary split brain, in which writes to the old primary are lost. */
  private static void forceFailover(RedisSentinel sentinel) {
    sentinel.awaitHealthy();
    RedisProcess oldPrimary = sentinel.forceFailover();
    awaitCommit(oldPrimary);
    sentinel.awaitDemotion(oldPrimary);
  }

  /** Waits until {@code redis} has executed a commit, so that the fault has data to lose. */
  private static void awaitCommit(RedisProcess redis) {
    Optional<String> before = fetchAppendStats(redis);
    FaultTiming.waitUntil(
        "a commit", () -> !redis.isPrimary() || !fetchAppendStats(redis).equals(before));
  }

  /** Returns the APPEND statistics. Only commits use APPEND, to store event ids. */
  private static Optional<String> fetchAppendStats(RedisProcess redis) {
    return redis
        .execute("INFO", "commandstats")
        .lines()
        .filter(line -> line.startsWith("cmdstat_append:"))
        .findFirst();
  }
}
