package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.codec.digest.MurmurHash2;

/**
 * Maps a key to its shard, using the same hash as the default partitioner of Kafka's Java client.
 */
public final class ShardPartitioner {
  private ShardPartitioner() {}

  public static int computeShard(String key, int shardCount) {
    byte[] bytes = key.getBytes(UTF_8);
    return (MurmurHash2.hash32(bytes, bytes.length) & Integer.MAX_VALUE) % shardCount;
  }
}
