package dev.fanfare.bench.contenders;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.KafkaStreamsBaseline;
import dev.fanfare.bench.input.CheckedValue;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.rig.StoreInstance;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads the consumer group and the changelog topic of {@link KafkaStreamsBaseline}. */
record StreamsResults(BenchmarkEnvironment environment) implements BaselineResults {
  @Override
  public Optional<StoreInstance> getStore() {
    return Optional.empty();
  }

  @Override
  public Map<String, Long> readOffsets(String namespace) {
    Map<String, Long> offsets = new HashMap<>();
    BenchmarkEnvironment.awaitResult(
            environment
                .getAdmin()
                .listConsumerGroupOffsets(namespace)
                .partitionsToOffsetAndMetadata())
        .forEach(
            (partition, committed) ->
                offsets.put(partition.toString(), committed == null ? 0 : committed.offset()));
    return offsets;
  }

  @Override
  public Optional<ToLongFunction<CheckedValue>> createValueReader(String namespace) {
    Map<String, Long> valuesByName = new HashMap<>();
    readChangelog(namespace + "-" + KafkaStreamsBaseline.SUMS_STORE + "-changelog")
        .forEach(
            (key, sum) -> {
              if (!key.startsWith("time:")) {
                valuesByName.merge(key.split(":", -1)[1], sum, Long::sum);
              }
            });
    return Optional.of(value -> valuesByName.getOrDefault(value.name(), 0L));
  }

  /** Reads uncommitted records too, since the last transaction's markers may still be in flight. */
  private Map<String, Long> readChangelog(String topic) {
    Map<String, Object> config =
        Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, environment.getKafkaAddress());
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new LongDeserializer())) {
      List<TopicPartition> partitions =
          IntStream.range(0, BaselineConfig.PARTITION_COUNT)
              .mapToObj(index -> new TopicPartition(topic, index))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> endOffsets = consumer.endOffsets(partitions);
      Map<String, Long> sums = new HashMap<>();
      BenchmarkStopwatch.waitUntil(
          "the end of " + topic,
          0,
          () -> {
            consumer
                .poll(Duration.ofMillis(100))
                .forEach(record -> sums.put(record.key(), record.value()));
            return endOffsets.entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
          });
      return sums;
    }
  }
}
