package dev.fanfare.bench.baselines;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.LoggerFactory;

/** The consumer loop of the baselines that use no framework. Partitions are assigned statically. */
final class BaselineConsumer {
  private static final int MAX_EVENTS_PER_BATCH = 32_000;

  private static final class PartitionProgress {
    long committedOffset;
    long nextOffset;
    int bufferedEventCount;
  }

  private BaselineConsumer() {}

  /** Starts one thread for each core, each with its own sink. Any failure ends the JVM. */
  static void startThreads(BaselineConfig config, Callable<BaselineSink> sinkFactory) {
    for (int index = 0; index < BaselineConfig.THREAD_COUNT; index++) {
      int threadIndex = index;
      new Thread(
              () -> {
                try {
                  consumePartitions(config, threadIndex, sinkFactory.call());
                } catch (Exception e) {
                  LoggerFactory.getLogger(BaselineConsumer.class)
                      .error("Consumer {} failed", threadIndex, e);
                  System.exit(1);
                }
              })
          .start();
    }
  }

  private static void consumePartitions(BaselineConfig config, int threadIndex, BaselineSink sink)
      throws Exception {
    Map<TopicPartition, PartitionProgress> progressByPartition = new LinkedHashMap<>();
    for (String topic : config.topics()) {
      for (int index = threadIndex;
          index < BaselineConfig.PARTITION_COUNT;
          index += BaselineConfig.THREAD_COUNT) {
        progressByPartition.put(new TopicPartition(topic, index), new PartitionProgress());
      }
    }
    var deserializer = new ByteArrayDeserializer();
    try (var consumer =
        new KafkaConsumer<>(config.createConsumerConfig(), deserializer, deserializer)) {
      consumer.assign(progressByPartition.keySet());
      progressByPartition.keySet().forEach(partition -> consumer.seek(partition, 0));
      BaselineEvent event = new BaselineEvent();
      while (true) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
        for (var entry : progressByPartition.entrySet()) {
          TopicPartition partition = entry.getKey();
          PartitionProgress progress = entry.getValue();
          addRecords(sink, partition, progress, records.records(partition), event);
          // A batch spans polls only while its partition has lag, so it adds no latency otherwise.
          if (progress.bufferedEventCount >= MAX_EVENTS_PER_BATCH
              || (progress.bufferedEventCount > 0
                  && consumer.currentLag(partition).orElse(0) <= 0)) {
            sink.commitBatch(partition, progress.committedOffset, progress.nextOffset);
            progress.committedOffset = progress.nextOffset;
            progress.bufferedEventCount = 0;
          }
        }
      }
    }
  }

  private static void addRecords(
      BaselineSink sink,
      TopicPartition partition,
      PartitionProgress progress,
      List<ConsumerRecord<byte[], byte[]>> records,
      BaselineEvent event)
      throws Exception {
    for (ConsumerRecord<byte[], byte[]> record : records) {
      event.parseJson(record.value());
      sink.addEvent(partition, event);
      progress.nextOffset = record.offset() + 1;
    }
    progress.bufferedEventCount += records.size();
  }
}
