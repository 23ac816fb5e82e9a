package dev.fanfare.bench.contenders;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.BaselineMain;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.rig.BenchmarkAssertions;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.StoreInstance;
import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** A baseline in its own JVM, with a 1 GB heap. */
final class BaselineContender implements Contender {
  /** The heap size, and the options that bin/fanfare gives a long-running command. */
  private static final List<String> JVM_OPTIONS =
      List.of(
          "-Xms1g",
          "-Xmx1g",
          "-XX:+UseParallelGC",
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UseTransparentHugePages",
          "-XX:InitialTenuringThreshold=1",
          "-XX:MaxTenuringThreshold=1",
          "-XX:InlineSmallCode=1000");

  /** A class of the module bench/peers, which depends on this one. */
  private static final String FLINK_MAIN_CLASS = "dev.fanfare.bench.flink.FlinkMain";

  private final String name;
  private final String namespace;
  private final BaselineResults results;
  private final ChildProcess process;
  private final int httpPort = Ports.findFreePort();

  BaselineContender(
      BenchmarkEnvironment environment,
      String name,
      String namespace,
      GeneratedInput input,
      BaselineResults results) {
    this.name = name;
    this.namespace = namespace;
    this.results = results;
    List<String> topics = input.getTopics().stream().map(topic -> namespace + "." + topic).toList();
    Map<String, String> topicConfig =
        Map.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
    BenchmarkEnvironment.awaitResult(
        environment
            .getAdmin()
            .createTopics(
                topics.stream()
                    .map(
                        topic ->
                            new NewTopic(topic, BaselineConfig.PARTITION_COUNT, (short) 1)
                                .configs(topicConfig))
                    .toList())
            .all());
    String directory = environment.createTempDirectory(name).toString();
    List<String> command = new ArrayList<>(List.of(BenchmarkEnvironment.getJdkProgram("java")));
    command.addAll(JVM_OPTIONS);
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + directory,
            "-D" + BaselineMain.HTTP_PORT_PROPERTY + "=" + httpPort));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(
        List.of(name.equals("flink") ? FLINK_MAIN_CLASS : BaselineMain.class.getName(), name));
    String storeUrl = results.getStore().map(StoreInstance::getUrl).orElse("");
    command.addAll(
        new BaselineConfig(environment.getKafkaAddress(), storeUrl, directory, namespace, topics)
            .toArguments());
    process =
        environment
            .startProcess(name, command, Map.of())
            .awaitOutput(BaselineMain.STARTED_MESSAGE, BenchmarkEnvironment.START_TIMEOUT);
  }

  @Override
  public ChildProcess getProcess() {
    return process;
  }

  @Override
  public Optional<StoreInstance> getStore() {
    return results.getStore();
  }

  @Override
  public ApiClient getApi() {
    return ApiClient.of(httpPort);
  }

  @Override
  public void awaitApplied(Map<TopicPartition, Long> endOffsets) {
    BenchmarkStopwatch.waitUntil(
        name + " to reach offsets " + endOffsets,
        5,
        () -> {
          if (!process.getHandle().isAlive()) {
            throw new IllegalStateException(name + " exited: " + process.describeLastOutput());
          }
          Map<String, Long> offsets = results.readOffsets(namespace);
          return endOffsets.entrySet().stream()
              .allMatch(end -> offsets.getOrDefault(end.getKey().toString(), 0L) >= end.getValue());
        });
  }

  @Override
  public void verifyResults(GeneratedInput input) {
    results
        .createValueReader(namespace)
        .ifPresent(
            reader ->
                input
                    .computeExpectedValues()
                    .forEach(
                        (value, expected) ->
                            BenchmarkAssertions.checkWithin(
                                value + " of " + name,
                                expected,
                                value.computeTolerance(expected),
                                reader.applyAsLong(value))));
  }
}
