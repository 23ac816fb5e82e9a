package dev.fanfare.testkit.servers;

import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Redis server dedicated to one test. FANFARE_REDIS_SERVER selects the executable, such as Redis
 * 8 or Valkey.
 */
public final class RedisProcess extends RestartableProcess {
  static final @Nullable String CONFIGURED_EXECUTABLE = System.getenv("FANFARE_REDIS_SERVER");

  private final int port;
  private final Path directory;

  private RedisProcess(int port, Path directory, List<String> options) {
    super(() -> EmbeddedRedis.start(findExecutable(), directory, port, options));
    this.port = port;
    this.directory = directory;
  }

  /**
   * Starts a server that has no persistence unless {@code options}, such as "--appendonly", "yes",
   * enable it.
   */
  public static RedisProcess start(String... options) {
    // By default a primary delays a full sync by five seconds to wait for more replicas.
    List<String> allOptions = new ArrayList<>(List.of("--repl-diskless-sync-delay", "0"));
    allOptions.addAll(List.of(options));
    return new RedisProcess(Ports.findFreePort(), TempDirectories.create("redis"), allOptions);
  }

  /** Starts a server that keeps every acknowledged write across restarts. */
  public static RedisProcess startDurable() {
    return start(EmbeddedRedis.DURABLE_OPTIONS.toArray(String[]::new));
  }

  public static Path findExecutable() {
    return EmbeddedRedis.findExecutable(CONFIGURED_EXECUTABLE);
  }

  public int getPort() {
    return port;
  }

  public String getUri() {
    return EmbeddedRedis.formatUri(port);
  }

  /**
   * Executes one command. Returns an array reply as one line per element, and throws on an error
   * reply.
   */
  public String execute(String... command) {
    return RespClient.execute(port, command);
  }

  public boolean isPrimary() {
    return execute("ROLE").startsWith("master");
  }

  /** Returns true if this server is a synchronized replica that is connected to its primary. */
  public boolean isReplicating() {
    return execute("INFO", "replication").contains("master_link_status:up");
  }

  /** Returns an RDB snapshot of the current data, for {@link #restoreSnapshot}. */
  public byte[] takeSnapshot() {
    execute("SAVE");
    try {
      byte[] snapshot = Files.readAllBytes(getDumpFile());
      Files.delete(getDumpFile());
      return snapshot;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Kills the server and restarts it from {@code snapshot}. The server must have no append-only
   * file.
   */
  public void restoreSnapshot(byte[] snapshot) {
    kill();
    try {
      Files.write(getDumpFile(), snapshot);
      restart();
      Files.delete(getDumpFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path getDumpFile() {
    return directory.resolve("dump.rdb");
  }

  /** Returns the Redis or Valkey child process of {@code parent}, which must have exactly one. */
  public static ProcessHandle findChildOf(ProcessHandle parent) {
    List<ProcessHandle> servers =
        parent
            .children()
            .filter(child -> child.info().command().orElse("").matches(".*/(redis|valkey)[^/]*"))
            .toList();
    if (servers.size() != 1) {
      throw new AssertionError(
          "expected one Redis child of process " + parent.pid() + ", found " + servers);
    }
    return servers.get(0);
  }

  /**
   * Returns the calls per Redis command during {@code action}, including those that scripts make.
   */
  public Map<String, Long> countCommands(Runnable action) {
    execute("CONFIG", "RESETSTAT");
    action.run();
    return Pattern.compile("cmdstat_(\\w+):calls=(\\d+)")
        .matcher(execute("INFO", "commandstats"))
        .results()
        .collect(Collectors.toMap(match -> match.group(1), match -> Long.valueOf(match.group(2))));
  }
}
