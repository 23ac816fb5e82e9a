package dev.fanfare.bench.rig;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.EmbeddedKafka;
import dev.fanfare.embedded.Ports;
import dev.fanfare.testkit.servers.TempDirectories;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.utils.Utils;

/**
 * One Kafka broker in this JVM, and the owner of the processes, topics and directories that exist
 * until the next {@link #cleanUp}.
 */
public final class BenchmarkEnvironment implements AutoCloseable {
  /** The maximum time that a process may take to start. */
  public static final Duration START_TIMEOUT = Duration.ofMinutes(3);

  private final BenchmarkOptions options;
  private final String kafkaAddress;
  private final EmbeddedKafka kafka;
  private final Admin admin;
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private int nameCount;

  public BenchmarkEnvironment(BenchmarkOptions options) {
    this.options = options;
    int port = Ports.findFreePort();
    Map<String, String> brokerConfig =
        Map.of(
            "log.flush.interval.messages", Long.toString(Long.MAX_VALUE),
            "log.segment.delete.delay.ms", "100",
            "socket.send.buffer.bytes", "-1",
            "socket.receive.buffer.bytes", "-1");
    kafka = EmbeddedKafka.start(TempDirectories.create("kafka"), port, brokerConfig);
    kafkaAddress = EmbeddedKafka.formatAddress(port);
    admin = Admin.create(Map.of("bootstrap.servers", kafkaAddress));
  }

  public BenchmarkOptions getOptions() {
    return options;
  }

  public String getKafkaAddress() {
    return kafkaAddress;
  }

  public Admin getAdmin() {
    return admin;
  }

  public String describeMachine() {
    Object kafkaVersion =
        admin.metrics().values().stream()
            .filter(metric -> metric.metricName().name().equals("version"))
            .findFirst()
            .orElseThrow()
            .metricValue();
    return "%d cores (%s), Java %s, Kafka %s, Redis %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            kafkaVersion,
            new RedisInstance(this).readInfoField("redis_version"));
  }

  /** Returns {@code prefix} with a number that no earlier call returned. */
  public String createUniqueName(String prefix) {
    return prefix + "-" + ++nameCount;
  }

  /** Registers {@code resource} for {@link #cleanUp}, and returns it. */
  public <T extends AutoCloseable> T register(T resource) {
    resources.push(resource);
    return resource;
  }

  public Path createTempDirectory(String prefix) {
    Path directory = TempDirectories.create(prefix);
    resources.push(() -> Utils.delete(directory.toFile()));
    return directory;
  }

  /** Starts {@code command} with the additional environment {@code variables}. */
  public ChildProcess startProcess(
      String name, List<String> command, Map<String, String> variables) {
    return register(
        ChildProcess.start(
            name,
            command,
            variables,
            options.logDirectory().resolve(createUniqueName(name) + ".log")));
  }

  /** Runs {@code command}, and returns its output. It must exit with status 0. */
  public String runProcess(String name, List<String> command, Map<String, String> variables) {
    ChildProcess process = startProcess(name, command, variables);
    int status = process.onExit().join();
    if (status != 0) {
      throw new IllegalStateException(
          "%s exited with status %d: %s".formatted(name, status, process.describeLastOutput()));
    }
    return process.readOutput();
  }

  /** Returns the path of {@code program} in the JDK that runs the benchmark. */
  public static String getJdkProgram(String program) {
    return Path.of(System.getProperty("java.home"), "bin", program).toString();
  }

  /** Returns the CPU time of {@code process} and of its running descendants. */
  public static double readCpuSeconds(ChildProcess process) {
    return Stream.concat(Stream.of(process.getHandle()), process.getHandle().descendants())
            .flatMap(handle -> handle.info().totalCpuDuration().stream())
            .mapToLong(Duration::toNanos)
            .sum()
        / 1e9;
  }

  /** Returns the bytes ever produced to the topics that start with {@code topicPrefix}. */
  public long readProducedBytes(String topicPrefix) {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    try {
      long bytes = 0;
      String pattern =
          "kafka.server:type=BrokerTopicMetrics,name=BytesInPerSec,topic=" + topicPrefix + "*";
      for (ObjectName name : server.queryNames(new ObjectName(pattern), null)) {
        bytes += (Long) server.getAttribute(name, "Count");
      }
      return bytes;
    } catch (JMException e) {
      throw new IllegalStateException("cannot read BytesInPerSec of " + topicPrefix + "*", e);
    }
  }

  public static <T> T awaitResult(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  /** Closes the registered resources, newest first, and deletes every topic. */
  public void cleanUp() {
    while (!resources.isEmpty()) {
      Utils.closeQuietly(resources.pop(), "benchmark resource");
    }
    awaitResult(admin.deleteTopics(awaitResult(admin.listTopics().names())).all());
  }

  @Override
  public void close() {
    cleanUp();
    admin.close();
    kafka.close();
  }
}
