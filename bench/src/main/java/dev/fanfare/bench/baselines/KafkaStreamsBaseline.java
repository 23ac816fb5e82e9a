package dev.fanfare.bench.baselines;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/**
 * Counts clicks and votes in Kafka Streams, with exactly-once processing and RocksDB. It keeps no
 * ranking. The application id is the namespace.
 */
public final class KafkaStreamsBaseline {
  /** The store of {@code clicks:TOPIC:DAY}, {@code votes:POST} and {@code time:POST}. */
  public static final String SUMS_STORE = "sums";

  /** The store of click ids and of each user's latest ballot on a post. */
  static final String DEDUPLICATION_STORE = "deduplication";

  /** Enlarges the write buffer and the block cache, and keeps Streams' own Bloom filter. */
  public static final class RocksDbConfig implements RocksDBConfigSetter {
    private final LRUCache cache = new LRUCache(128L << 20);

    @Override
    public void setConfig(String storeName, Options options, Map<String, Object> config) {
      var tableConfig = (BlockBasedTableConfig) options.tableFormatConfig();
      options.setTableFormatConfig(tableConfig.setBlockCache(cache));
      options.setWriteBufferSize(64L << 20);
      // Most lookups of ids and voters are misses.
      options.setMemtablePrefixBloomSizeRatio(0.05).setMemtableWholeKeyFiltering(true);
    }

    @Override
    public void close(String storeName, Options options) {
      cache.close();
    }
  }

  private KafkaStreamsBaseline() {}

  static void start(BaselineConfig config) {
    var deserializer = new ByteArrayDeserializer();
    Topology topology =
        new Topology()
            .addSource("events", deserializer, deserializer, config.topics().toArray(String[]::new))
            .addProcessor("count", StreamsCountProcessor::new, "events")
            .addStateStore(createStore(SUMS_STORE).withCachingEnabled(), "count")
            // Its keys are seldom written twice, so a cache would only add work.
            .addStateStore(createStore(DEDUPLICATION_STORE), "count");
    KafkaStreams streams = new KafkaStreams(topology, createStreamsConfig(config));
    streams.setStateListener(
        (state, previousState) -> {
          if (state == KafkaStreams.State.ERROR) {
            Runtime.getRuntime().halt(1);
          }
        });
    streams.start();
  }

  private static StoreBuilder<KeyValueStore<String, Long>> createStore(String name) {
    return Stores.keyValueStoreBuilder(
        Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.Long());
  }

  private static StreamsConfig createStreamsConfig(BaselineConfig baseline) {
    Map<String, Object> config = new HashMap<>();
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, baseline.namespace());
    config.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, baseline.kafkaAddress());
    config.put(StreamsConfig.STATE_DIR_CONFIG, baseline.directory());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, BaselineConfig.THREAD_COUNT);
    // Ten times the default under exactly-once, so that the cache absorbs more writes.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 256L << 20);
    config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksDbConfig.class);
    // Posts are applied before their votes are sent, so a task need not wait for an empty topic.
    config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1);
    config.put(StreamsConfig.POLL_MS_CONFIG, 20);
    config.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 256 << 10);
    config.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 60_000);
    config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 500);
    baseline
        .createConsumerConfig()
        .forEach((name, value) -> config.put(StreamsConfig.mainConsumerPrefix(name), value));
    // Streams requires a Boolean here, and the same value for itself.
    config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG), false);
    config.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    return new StreamsConfig(config);
  }
}
