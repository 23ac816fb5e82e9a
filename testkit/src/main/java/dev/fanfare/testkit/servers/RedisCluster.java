package dev.fanfare.testkit.servers;

import static dev.fanfare.embedded.Ports.LOOPBACK;

import dev.fanfare.embedded.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A Redis Cluster with three primaries, one process per node. */
public final class RedisCluster implements AutoCloseable {
  private static final int PRIMARY_COUNT = 3;
  private static final int SLOT_COUNT = 16_384;

  private final List<RedisProcess> nodes = new ArrayList<>();

  private RedisCluster() {}

  /** Starts three primaries, each with the server {@code options}. */
  public static RedisCluster start(String... options) {
    return createCluster(PRIMARY_COUNT, options);
  }

  /**
   * Starts three primaries with one replica each, which is promoted a few seconds after its primary
   * fails.
   */
  public static RedisCluster startWithReplicas(String... options) {
    return createCluster(2 * PRIMARY_COUNT, options);
  }

  private static RedisCluster createCluster(int nodeCount, String... options) {
    RedisCluster cluster = new RedisCluster();
    List<RedisProcess> nodes = cluster.nodes;
    for (int i = 0; i < nodeCount; i++) {
      String busPort = Integer.toString(Ports.findFreePort());
      RedisProcess node = startNode(busPort, options);
      nodes.add(node);
      node.execute("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(i + 1));
      if (i < PRIMARY_COUNT) {
        int first = SLOT_COUNT * i / PRIMARY_COUNT;
        int last = SLOT_COUNT * (i + 1) / PRIMARY_COUNT - 1;
        node.execute("CLUSTER", "ADDSLOTSRANGE", Integer.toString(first), Integer.toString(last));
      }
      for (RedisProcess earlier : nodes.subList(0, i)) {
        earlier.execute("CLUSTER", "MEET", LOOPBACK, Integer.toString(node.getPort()), busPort);
      }
    }
    for (int i = PRIMARY_COUNT; i < nodeCount; i++) {
      RedisProcess replica = nodes.get(i);
      String primary = getNodeId(nodes.get(i - PRIMARY_COUNT));
      Polling.waitUntil(
          "the replica to discover its primary",
          () -> replica.execute("CLUSTER", "NODES").contains(primary));
      replica.execute("CLUSTER", "REPLICATE", primary);
    }
    cluster.awaitHealthy();
    return cluster;
  }

  private static RedisProcess startNode(String busPort, String... options) {
    String clusterOptions =
        "--cluster-enabled yes --cluster-node-timeout 3000 --cluster-port " + busPort;
    return RedisProcess.start(
        Stream.concat(Stream.of(clusterOptions.split(" ", -1)), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Returns the URI of the first node, from which a client discovers the others. */
  public String getUri() {
    return nodes.get(0).getUri();
  }

  /** Returns the three initial primaries, followed by their replicas in the same order. */
  public List<RedisProcess> getNodes() {
    return List.copyOf(nodes);
  }

  /** Returns the running nodes that are currently primaries. */
  public List<RedisProcess> getPrimaries() {
    return streamRunningNodes().filter(RedisProcess::isPrimary).toList();
  }

  /**
   * Waits until every running node reports cluster_state:ok and every running replica is
   * replicating.
   */
  public void awaitHealthy() {
    Polling.waitUntil(
        "the cluster to be healthy",
        () ->
            streamRunningNodes()
                .allMatch(
                    node ->
                        node.execute("CLUSTER", "INFO").contains("cluster_state:ok")
                            && (node.isPrimary() || node.isReplicating())));
  }

  public int getSlot(String key) {
    return Integer.parseInt(
        streamRunningNodes().findFirst().orElseThrow().execute("CLUSTER", "KEYSLOT", key));
  }

  /** Returns the running primary that serves {@code slot}. */
  public RedisProcess getSlotOwner(int slot) {
    return getPrimaries().stream().filter(node -> servesSlot(node, slot)).findFirst().orElseThrow();
  }

  /**
   * Migrates {@code slot} as resharding does: a few keys at a time, while clients continue to use
   * it.
   */
  public void migrateSlot(int slot, RedisProcess to) {
    RedisProcess from = getSlotOwner(slot);
    if (from.equals(to)) {
      return;
    }
    String number = Integer.toString(slot);
    to.execute("CLUSTER", "SETSLOT", number, "IMPORTING", getNodeId(from));
    from.execute("CLUSTER", "SETSLOT", number, "MIGRATING", getNodeId(to));
    while (!from.execute("CLUSTER", "COUNTKEYSINSLOT", number).equals("0")) {
      List<byte[]> migrate =
          RespClient.encodeArguments(
              "MIGRATE", LOOPBACK, "" + to.getPort(), "", "0", "60000", "KEYS");
      List<byte[]> keys =
          RespClient.send(
              from.getPort(), RespClient.encodeArguments("CLUSTER", "GETKEYSINSLOT", number, "10"));
      if (!keys.isEmpty()) {
        RespClient.send(from.getPort(), Stream.concat(migrate.stream(), keys.stream()).toList());
      }
    }
    to.execute("CLUSTER", "SETSLOT", number, "NODE", getNodeId(to));
    from.execute("CLUSTER", "SETSLOT", number, "NODE", getNodeId(to));
  }

  private static boolean servesSlot(RedisProcess node, int slot) {
    // The "myself" line ends with the node's slot ranges: "0-5460 5470 [5471->-id]".
    String ownLine =
        node.execute("CLUSTER", "NODES")
            .lines()
            .filter(l -> l.contains("myself"))
            .findFirst()
            .get();
    return Stream.of(ownLine.split(" ", -1))
        .skip(8)
        .filter(range -> !range.startsWith("["))
        .map(range -> range.split("-", -1))
        .anyMatch(
            bounds ->
                Integer.parseInt(bounds[0]) <= slot
                    && slot <= Integer.parseInt(bounds[bounds.length - 1]));
  }

  private static String getNodeId(RedisProcess node) {
    return node.execute("CLUSTER", "MYID");
  }

  private Stream<RedisProcess> streamRunningNodes() {
    return nodes.stream().filter(RedisProcess::isAlive);
  }

  @Override
  public void close() {
    nodes.forEach(RedisProcess::close);
  }
}
