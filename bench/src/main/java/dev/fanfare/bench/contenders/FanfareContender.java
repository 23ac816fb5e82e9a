package dev.fanfare.bench.contenders;

import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.RedisInstance;
import dev.fanfare.bench.rig.StoreInstance;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** {@code fanfare up} on the harness's broker and a new Redis. */
public final class FanfareContender implements Contender {
  private final FanfareLauncher launcher;
  private final RedisInstance redis;
  private final List<String> serverFlags;
  private final ChildProcess process;
  private final ApiClient api;

  FanfareContender(
      BenchmarkEnvironment environment,
      String namespace,
      String heapSize,
      List<String> extraFlags) {
    launcher = new FanfareLauncher(environment);
    redis = new RedisInstance(environment);
    serverFlags =
        List.of(
            "--kafka=" + environment.getKafkaAddress(),
            "--redis=" + redis.getUrl(),
            "--namespace=" + namespace);
    int port = Ports.findFreePort();
    List<String> flags = new ArrayList<>(serverFlags);
    flags.addAll(List.of("--port=" + port, "--data=" + environment.createTempDirectory("data")));
    flags.addAll(extraFlags);
    process = launcher.startUp(flags, List.of("-Xms" + heapSize, "-Xmx" + heapSize));
    api = ApiClient.of(port);
  }

  public RedisInstance getRedis() {
    return redis;
  }

  /** Runs {@code fanfare rebuild}, and returns the seconds that it took. */
  public double measureRebuildSeconds() {
    return measureSwitchSeconds("rebuild");
  }

  /** Runs {@code fanfare compact} in a 1 GB heap, and returns the seconds that it took. */
  public double measureCompactSeconds() {
    return measureSwitchSeconds("compact", "-Xms1g", "-Xmx1g");
  }

  private double measureSwitchSeconds(String command, String... heapOptions) {
    double seconds = launcher.measureCommandSeconds(command, serverFlags, heapOptions);
    // The processor acquires the new generation's shards after the command returns.
    BenchmarkStopwatch.waitUntil(
        "status 200 from /v1/status", 50, () -> api.get("/v1/status").status() == 200);
    return seconds;
  }

  @Override
  public ChildProcess getProcess() {
    return process;
  }

  @Override
  public Optional<StoreInstance> getStore() {
    return Optional.of(redis);
  }

  @Override
  public ApiClient getApi() {
    return api;
  }

  @Override
  public void awaitApplied(Map<TopicPartition, Long> endOffsets) {
    api.sync();
  }

  @Override
  public void verifyResults(GeneratedInput input) {
    FanfareResults.verifyTotals(api, input);
    FanfareResults.verifyValues(api, input);
  }

  @Override
  public Runnable startProfile(String name) {
    return launcher.startProfile(process, name);
  }
}
