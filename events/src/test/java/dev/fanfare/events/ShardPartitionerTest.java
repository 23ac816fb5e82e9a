package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;

class ShardPartitionerTest {
  @Test
  void shardMatchesKafkaDefaultPartitioner() {
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      int[] codePoints = random.ints(1 + i % 20, ' ', i % 2 == 0 ? 0x7f : 0x1f700).toArray();
      String key = new String(codePoints, 0, codePoints.length);
      int shardCount = random.nextInt(1, 257);
      assertThat(ShardPartitioner.computeShard(key, shardCount))
          .as("%s among %d", key, shardCount)
          .isEqualTo(BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), shardCount));
    }
  }
}
