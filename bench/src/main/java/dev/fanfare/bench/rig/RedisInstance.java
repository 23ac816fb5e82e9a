package dev.fanfare.bench.rig;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** A Redis server without persistence, with a connection for the harness. */
public final class RedisInstance implements StoreInstance {
  private static final int SLOW_LOG_THRESHOLD_MICROS = 1000;

  private final String url;
  private final ChildProcess process;
  private final RedisCommands<String, String> commands;
  private final long initialBytes;

  public RedisInstance(BenchmarkEnvironment environment) {
    int port = Ports.findFreePort();
    url = EmbeddedRedis.formatUri(port);
    List<String> options = new ArrayList<>(List.of("--slowlog-max-len", "10000"));
    options.addAll(
        List.of("--slowlog-log-slower-than", Integer.toString(SLOW_LOG_THRESHOLD_MICROS)));
    // A batched Lua call has no time limit, and must not turn other commands into BUSY errors.
    options.addAll(List.of("--busy-reply-threshold", "600000"));
    process =
        environment.register(
            EmbeddedRedis.start(
                EmbeddedRedis.findExecutable(null),
                environment.createTempDirectory("redis"),
                port,
                options));
    commands = environment.register(RedisClient.create(url)).connect().sync();
    initialBytes = readUsedBytes();
  }

  public RedisCommands<String, String> getCommands() {
    return commands;
  }

  @Override
  public String getUrl() {
    return url;
  }

  @Override
  public ChildProcess getProcess() {
    return process;
  }

  /** {@inheritDoc} This clears the slow log, which counts as used memory. */
  @Override
  public long readSizeBytes() {
    commands.slowlogReset();
    return readUsedBytes() - initialBytes;
  }

  /** Excludes client buffers, which hold no data. */
  private long readUsedBytes() {
    String info = commands.info("memory");
    return Long.parseLong(findField(info, "used_memory"))
        - Long.parseLong(findField(info, "mem_clients_normal"));
  }

  /** {@inheritDoc} The result is at least the threshold of the slow log, 1 ms. */
  @Override
  public OptionalDouble pollMaxCallMillis() {
    long micros =
        commands.slowlogGet(-1).stream()
            .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
            .max()
            .orElse(SLOW_LOG_THRESHOLD_MICROS);
    commands.slowlogReset();
    return OptionalDouble.of(micros / 1000.0);
  }

  /** Returns the number of commands that the server has run, including those inside scripts. */
  public long readCommandCount() {
    return Long.parseLong(readInfoField("total_commands_processed"));
  }

  String readInfoField(String field) {
    return findField(commands.info(), field);
  }

  private static String findField(String info, String field) {
    return info.lines()
        .filter(line -> line.startsWith(field + ":"))
        .findFirst()
        .orElseThrow()
        .substring(field.length() + 1);
  }
}
