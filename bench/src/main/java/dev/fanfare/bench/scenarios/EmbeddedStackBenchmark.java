package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.bench.baselines.PerEventLuaSink;
import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.contenders.FanfareLauncher;
import dev.fanfare.bench.contenders.FanfareResults;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.EmbeddedRedis;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.http.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures a default {@code fanfare up}, whose embedded Kafka and Redis flush every write. */
final class EmbeddedStackBenchmark {
  static final String STARTUP = "up, until ready";
  static final String STATUS = "status";

  private record RunningStack(ChildProcess process, ApiClient api, int kafkaPort, int redisPort) {
    /** Returns the flags that point a command at this stack. */
    List<String> getServerFlags() {
      return List.of(
          "--kafka=" + EmbeddedKafka.formatAddress(kafkaPort),
          "--redis=" + EmbeddedRedis.formatUri(redisPort));
    }
  }

  private EmbeddedStackBenchmark() {}

  private static RunningStack startStack(BenchmarkEnvironment environment) {
    int port = Ports.findFreePort();
    int kafkaPort = Ports.findFreePort();
    int redisPort = Ports.findFreePort();
    List<String> flags =
        List.of(
            "--data=" + environment.createTempDirectory("up"),
            "--port=" + port,
            "--kafka-port=" + kafkaPort,
            "--redis-port=" + redisPort);
    return new RunningStack(
        new FanfareLauncher(environment).startUp(flags, List.of()),
        ApiClient.of(port),
        kafkaPort,
        redisPort);
  }

  /** Measures the start, {@code status}, and then the CPU time of the JVM and Redis when idle. */
  static void measureIdle(ScenarioRun run) {
    for (ContenderSpec contender : run.contenders()) {
      BenchmarkStopwatch startup = new BenchmarkStopwatch();
      RunningStack stack = startStack(run.environment());
      run.recordValue(
          STARTUP, contender.name(), BenchmarkMetric.MILLIS, startup.getElapsedMillis());
      FanfareLauncher launcher = new FanfareLauncher(run.environment());
      run.recordValue(
          STATUS,
          contender.name(),
          BenchmarkMetric.MILLIS,
          1000 * launcher.measureCommandSeconds("status", stack.getServerFlags()));
      // Excludes the JIT compilation that follows the start.
      BenchmarkStopwatch.sleepSeconds(run.workloads().scaleSize(15));
      for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
        Runnable stopProfile = launcher.startProfile(stack.process(), run.name());
        BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
        double initialCpuSeconds = BenchmarkEnvironment.readCpuSeconds(stack.process());
        BenchmarkStopwatch.sleepSeconds(run.workloads().scaleSize(10));
        double cpuSeconds =
            BenchmarkEnvironment.readCpuSeconds(stack.process()) - initialCpuSeconds;
        run.recordValue(
            run.name(),
            contender.name(),
            BenchmarkMetric.CORE_PERCENT,
            100 * cpuSeconds / stopwatch.getElapsedSeconds());
        stopProfile.run();
      }
    }
  }

  /** Measures a million clicks from a file into a new stack, until the board is readable. */
  static void measureReplay(ScenarioRun run) throws IOException {
    WorkloadSpec clicks = run.workloads().createClicks(1_000_000);
    GeneratedInput input = new GeneratedInput(clicks.withCounts(0, clicks.timedCount()));
    for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
      for (ContenderSpec contender : run.contenders()) {
        RunningStack stack = startStack(run.environment());
        Path file = run.environment().createTempDirectory("input").resolve("clicks.jsonl");
        double seconds =
            contender.equals(ContenderSpec.FANFARE)
                ? measureReplaySeconds(run.environment(), stack, input, file)
                : measurePipeSeconds(
                    run.environment(), stack, input, file.resolveSibling("clicks.resp"));
        run.recordValue(
            run.name(), contender.name(), BenchmarkMetric.RATE, clicks.timedCount() / seconds);
        run.environment().cleanUp();
      }
    }
  }

  private static double measureReplaySeconds(
      BenchmarkEnvironment environment, RunningStack stack, GeneratedInput input, Path file)
      throws IOException {
    Files.write(file, input.streamValues().map(json -> new String(json, UTF_8)).toList());
    FanfareLauncher launcher = new FanfareLauncher(environment);
    Runnable stopProfile = launcher.startProfile(stack.process(), "up during replay");
    double seconds =
        launcher.measureCommandSeconds(
            "replay",
            Stream.concat(Stream.of(file.toString()), stack.getServerFlags().stream()).toList());
    stopProfile.run();
    FanfareResults.verifyTotals(stack.api(), input);
    FanfareResults.verifyValues(stack.api(), input);
    return seconds;
  }

  /** Pipes one script call for each click into the stack's Redis. Encoding them is not timed. */
  private static double measurePipeSeconds(
      BenchmarkEnvironment environment, RunningStack stack, GeneratedInput input, Path file)
      throws IOException {
    PerEventLuaSink.writePipeFile(
        EmbeddedRedis.formatUri(stack.redisPort()), input.streamValues(), file);
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    // redis-cli exits with status 1 if any reply is an error.
    String script =
        "exec redis-cli -h %s -p %d --pipe <\"$0\"".formatted(Ports.LOOPBACK, stack.redisPort());
    String output =
        environment.runProcess("redis-cli", List.of("sh", "-c", script, file.toString()), Map.of());
    double seconds = stopwatch.getElapsedSeconds();
    checkEqual(
        "the number of replies",
        input.getWorkload().getRecordCount(),
        Long.parseLong(output.substring(output.lastIndexOf(' ')).strip()));
    return seconds;
  }
}
