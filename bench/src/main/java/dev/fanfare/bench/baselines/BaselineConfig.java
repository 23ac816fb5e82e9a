package dev.fanfare.bench.baselines;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * The command-line arguments of a baseline's JVM, and the constants that all baselines share.
 *
 * @param storeUrl the Redis URI or JDBC URL of the store; empty if the baseline has none
 * @param directory an empty directory for local state
 * @param topics the full names of the Kafka topics to consume
 */
public record BaselineConfig(
    String kafkaAddress, String storeUrl, String directory, String namespace, List<String> topics) {
  public static final int PARTITION_COUNT = 8;
  public static final int TIMELINE_SIZE = 1000;
  public static final int VOTE_POINTS = 400;
  public static final long VOTING_WINDOW_MILLIS = Duration.ofDays(7).toMillis();
  public static final int THREAD_COUNT =
      Math.min(PARTITION_COUNT, Runtime.getRuntime().availableProcessors());

  public static BaselineConfig fromArguments(List<String> arguments) {
    return new BaselineConfig(
        arguments.get(0),
        arguments.get(1),
        arguments.get(2),
        arguments.get(3),
        List.copyOf(arguments.subList(4, arguments.size())));
  }

  public List<String> toArguments() {
    return Stream.concat(Stream.of(kafkaAddress, storeUrl, directory, namespace), topics.stream())
        .toList();
  }

  /** Returns a mutable consumer configuration, tuned for throughput. */
  public Map<String, Object> createConsumerConfig() {
    return new HashMap<>(
        Map.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, kafkaAddress,
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
            ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false",
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20",
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "2000",
            ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1"));
  }
}
