package dev.fanfare.testkit.servers;

import static dev.fanfare.embedded.Ports.LOOPBACK;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A primary, a replica, and a Sentinel that promotes the replica when the primary fails. */
public final class RedisSentinel implements AutoCloseable {
  private static final String MASTER_NAME = "main";
  private static final String CONFIG =
      """
      bind %1$s
      port %2$d
      sentinel monitor %3$s %1$s %4$d 1
      sentinel down-after-milliseconds %3$s 2000
      sentinel failover-timeout %3$s 5000
      """;

  private final List<RedisProcess> nodes;
  private final int port = Ports.findFreePort();
  private final ChildProcess sentinel;

  private RedisSentinel(RedisProcess primary, RedisProcess replica) throws IOException {
    nodes = List.of(primary, replica);
    Path directory = TempDirectories.create("sentinel");
    Path config = directory.resolve("sentinel.conf");
    Files.writeString(config, CONFIG.formatted(LOOPBACK, port, MASTER_NAME, primary.getPort()));
    List<String> command =
        List.of(RedisProcess.findExecutable().toString(), config.toString(), "--sentinel");
    sentinel =
        ChildProcess.start("Sentinel", command, Map.of(), directory.resolve("sentinel.log"))
            .awaitOutput("+slave", Polling.TIMEOUT);
  }

  /** Starts both servers with {@code options}, and returns once a failover is possible. */
  public static RedisSentinel start(String... options) {
    RedisProcess primary = RedisProcess.start(options);
    RedisProcess replica = RedisProcess.start(options);
    replica.execute("REPLICAOF", LOOPBACK, Integer.toString(primary.getPort()));
    Polling.waitUntil("the replica to synchronize", replica::isReplicating);
    try {
      RedisSentinel started = new RedisSentinel(primary, replica);
      started.awaitHealthy();
      return started;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String getUri() {
    return "redis-sentinel://" + LOOPBACK + ":" + port + "#" + MASTER_NAME;
  }

  public List<RedisProcess> getNodes() {
    return nodes;
  }

  /** Returns the server that Sentinel currently reports as the primary. */
  public RedisProcess getPrimary() {
    String address = execute("SENTINEL", "GET-MASTER-ADDR-BY-NAME", MASTER_NAME);
    return nodes.stream().filter(node -> address.endsWith("\n" + node.getPort())).findFirst().get();
  }

  /** Waits until Sentinel knows a replica that it can promote. */
  public void awaitHealthy() {
    Polling.waitUntil(
        "Sentinel to discover a replica",
        () -> {
          String replicas = execute("SENTINEL", "REPLICAS", MASTER_NAME);
          return replicas.contains("\nflags\nslave\n")
              && replicas.contains("\nmaster-link-status\nok\n");
        });
  }

  /** Kills the primary, waits until the replica is promoted, and returns the killed server. */
  public RedisProcess failOver() {
    RedisProcess oldPrimary = getPrimary();
    oldPrimary.kill();
    Polling.waitUntil("the failover", () -> !getPrimary().equals(oldPrimary));
    return oldPrimary;
  }

  /** Promotes the replica while the primary still accepts writes, and returns the old primary. */
  public RedisProcess forceFailover() {
    RedisProcess oldPrimary = getPrimary();
    Polling.waitUntil("Sentinel to start a failover", this::startFailover);
    Polling.waitUntil("the failover", () -> !getPrimary().equals(oldPrimary));
    return oldPrimary;
  }

  private boolean startFailover() {
    try {
      return execute("SENTINEL", "FAILOVER", MASTER_NAME).equals("OK");
    } catch (IllegalStateException rejected) {
      return false;
    }
  }

  /** Waits until Sentinel has reconfigured {@code oldPrimary} as a replica. */
  public void awaitDemotion(RedisProcess oldPrimary) {
    Polling.waitUntil("the old primary to be demoted", () -> !oldPrimary.isPrimary());
  }

  /** Executes one command on the Sentinel. */
  public String execute(String... command) {
    return RespClient.execute(port, command);
  }

  @Override
  public void close() {
    sentinel.kill();
    nodes.forEach(RedisProcess::close);
  }
}
