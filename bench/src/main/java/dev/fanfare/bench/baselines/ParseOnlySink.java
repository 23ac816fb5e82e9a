package dev.fanfare.bench.baselines;

import java.io.IOException;
import org.apache.kafka.common.TopicPartition;

/** The upper bound for any consumer: discards the parsed events and stores only offsets. */
final class ParseOnlySink implements BaselineSink {
  private final RespConnection redis;

  ParseOnlySink(String redisUri) throws IOException {
    redis = new RespConnection(redisUri);
  }

  @Override
  public void addEvent(TopicPartition partition, BaselineEvent event) {}

  @Override
  public void commitBatch(TopicPartition partition, long startOffset, long endOffset)
      throws IOException {
    redis.addOffsetCommand(partition, endOffset);
    redis.sendPipeline();
  }
}
