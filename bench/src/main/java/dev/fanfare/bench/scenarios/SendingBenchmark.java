package dev.fanfare.bench.scenarios;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.contenders.FanfareLauncher;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.input.WorkloadSpec;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.report.PerformanceGoal;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.InputProducer;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Topic;
import dev.fanfare.testkit.http.ApiClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;

/** Measures {@code ingest} and {@code replay} against a bare producer. No processor runs. */
final class SendingBenchmark {
  static final String INGEST = "ingest";
  static final String REPLAY = "replay --no-wait";

  private static final int SOURCE_PARTITION_COUNT = 8;

  private SendingBenchmark() {}

  static void measureSending(ScenarioRun run) throws IOException {
    BenchmarkEnvironment environment = run.environment();
    WorkloadSpec clicks = run.workloads().createClicks(3_000_000);
    GeneratedInput input = new GeneratedInput(clicks.withCounts(0, clicks.timedCount()));
    int recordCount = input.getWorkload().getRecordCount();
    for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
      // The bare producer's topic is the source of ingest.
      String sourcePrefix = environment.createUniqueName("source");
      String sourceTopic = sourcePrefix + "." + Topic.CLICKS;
      BenchmarkEnvironment.awaitResult(
          environment
              .getAdmin()
              .createTopics(List.of(new NewTopic(sourceTopic, SOURCE_PARTITION_COUNT, (short) 1)))
              .all());
      double bareRate =
          recordCount
              / measureProducerSeconds(
                  new InputProducer(environment, sourcePrefix, input), recordCount);
      for (String operation : List.of(INGEST, REPLAY)) {
        run.recordValue(operation, ContenderSpec.BARE.name(), BenchmarkMetric.RATE, bareRate);
      }
      if (run.contenders().contains(ContenderSpec.FANFARE)) {
        run.recordValue(
            REPLAY,
            PerformanceGoal.FANFARE,
            BenchmarkMetric.RATE,
            recordCount / measureReplaySeconds(environment, input));
        run.recordValue(
            INGEST,
            PerformanceGoal.FANFARE,
            BenchmarkMetric.RATE,
            recordCount / measureIngestSeconds(environment, sourceTopic, recordCount));
      }
      environment.cleanUp();
    }
  }

  private static double measureProducerSeconds(InputProducer producer, int recordCount) {
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    for (int index = 0; index < recordCount; index++) {
      producer.sendNext();
    }
    producer.flush();
    return stopwatch.getElapsedSeconds();
  }

  private static double measureReplaySeconds(BenchmarkEnvironment environment, GeneratedInput input)
      throws IOException {
    String namespace = createNamespace(environment);
    Path file = environment.createTempDirectory("input").resolve("clicks.jsonl");
    Files.write(
        file, input.streamValues().map(json -> new String(json, StandardCharsets.UTF_8)).toList());
    double seconds = replayFile(environment, namespace, file);
    checkEqual(
        "the records in the log",
        input.getWorkload().getRecordCount(),
        new InputProducer(environment, namespace, input).countLoggedRecords());
    return seconds;
  }

  private static double measureIngestSeconds(
      BenchmarkEnvironment environment, String sourceTopic, int recordCount) throws IOException {
    int port = Ports.findFreePort();
    List<String> flags =
        List.of(
            "--topic=" + sourceTopic,
            "--metrics-port=" + port,
            "--kafka=" + environment.getKafkaAddress(),
            "--namespace=" + createNamespace(environment));
    FanfareLauncher launcher = new FanfareLauncher(environment);
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    ChildProcess process =
        launcher
            .startCommand(INGEST, flags)
            .awaitOutput("is ingesting", BenchmarkEnvironment.START_TIMEOUT);
    Runnable stopProfile = launcher.startProfile(process, INGEST);
    String sample = "fanfare_ingest_records_total{outcome=\"mapped\"}";
    ApiClient metrics = ApiClient.of(port);
    BenchmarkStopwatch.waitUntil(
        sample + " " + recordCount,
        50,
        () -> metrics.scrapeMetrics().getOrDefault(sample, 0.0) == recordCount);
    double seconds = stopwatch.getElapsedSeconds();
    stopProfile.run();
    return seconds;
  }

  /** Creates a namespace by replaying an empty file, and returns its name. */
  private static String createNamespace(BenchmarkEnvironment environment) throws IOException {
    String namespace = environment.createUniqueName("target");
    replayFile(
        environment,
        namespace,
        Files.createFile(environment.createTempDirectory("input").resolve("empty.jsonl")));
    return namespace;
  }

  private static double replayFile(BenchmarkEnvironment environment, String namespace, Path file) {
    return new FanfareLauncher(environment)
        .measureCommandSeconds(
            "replay",
            List.of(
                file.toString(),
                "--no-wait",
                "--kafka=" + environment.getKafkaAddress(),
                "--namespace=" + namespace));
  }
}
