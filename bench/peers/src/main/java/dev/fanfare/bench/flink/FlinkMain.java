package dev.fanfare.bench.flink;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.BaselineEvent;
import dev.fanfare.bench.baselines.BaselineEventType;
import dev.fanfare.bench.baselines.BaselineMain;
import dev.fanfare.embedded.Ports;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Runs one operator chain without a shuffle, in a MiniCluster on loopback. Arguments: the
 * baseline's name, then a {@link BaselineConfig}.
 */
public final class FlinkMain {
  /** At most 2: see {@link StateKeyAssigner}. */
  private static final int PARALLELISM = Math.min(2, BaselineConfig.THREAD_COUNT);

  private static final int MAX_PARALLELISM = 128;

  private FlinkMain() {}

  public static void main(String[] arguments) throws Exception {
    BaselineConfig config =
        BaselineConfig.fromArguments(List.of(arguments).subList(1, arguments.length));
    StreamExecutionEnvironment environment =
        StreamExecutionEnvironment.createLocalEnvironment(
            PARALLELISM, createConfiguration(Path.of(config.directory())));
    Properties consumerProperties = new Properties();
    consumerProperties.putAll(config.createConsumerConfig());
    consumerProperties.put("commit.offsets.on.checkpoint", "false");
    consumerProperties.put("register.consumer.metrics", "false");
    KafkaSource<FlinkEvent> source =
        KafkaSource.<FlinkEvent>builder()
            .setTopics(config.topics())
            .setProperties(consumerProperties)
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setDeserializer(new FlinkEventDeserializer())
            .build();
    DataStream<FlinkEvent> events =
        environment
            .fromSource(source, WatermarkStrategy.noWatermarks(), "kafka")
            .map(new StateKeyAssigner());
    DataStreamUtils.reinterpretAsKeyedStream(events, event -> event.stateKey, Types.LONG)
        .transform("apply", Types.LONG, new FlinkOperator(config.storeUrl()));
    int vertexCount = environment.getStreamGraph(false).getJobGraph().getNumberOfVertices();
    if (vertexCount != 1) {
      throw new IllegalStateException("expected 1 chained job vertex, found " + vertexCount);
    }
    System.out.println(BaselineMain.STARTED_MESSAGE);
    environment.execute("benchmark");
  }

  private static Configuration createConfiguration(Path dataDirectory) {
    Map<String, String> options = new HashMap<>();
    options.put("state.backend.type", "hashmap");
    options.put("execution.checkpointing.mode", "EXACTLY_ONCE");
    options.put("execution.checkpointing.interval", "3 s");
    options.put("execution.checkpointing.storage", "filesystem");
    options.put(
        "execution.checkpointing.dir", dataDirectory.resolve("checkpoints").toUri().toString());
    options.put("execution.checkpointing.write-buffer-size", Integer.toString(256 << 10));
    options.put("restart-strategy.type", "none");
    options.put("pipeline.object-reuse", "true");
    options.put("pipeline.generic-types", "false");
    options.put("pipeline.max-parallelism", Integer.toString(MAX_PARALLELISM));
    for (String option :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      options.put(option, Ports.LOOPBACK);
    }
    options.put("rest.bind-port", "0");
    return Configuration.fromMap(options);
  }

  private static final class FlinkEventDeserializer
      implements KafkaRecordDeserializationSchema<FlinkEvent> {
    private static final long serialVersionUID = 1;

    private transient @Nullable FlinkEvent event;

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<FlinkEvent> collector) {
      if (event == null) {
        event = new FlinkEvent();
      }
      event.parseJson(record.value());
      event.kafkaTopic = record.topic();
      event.partition = record.partition();
      event.offset = record.offset();
      collector.collect(event);
    }

    @Override
    public TypeInformation<FlinkEvent> getProducedType() {
      return Types.POJO(FlinkEvent.class);
    }
  }

  /**
   * Derives a 64-bit key whose key group belongs to the reading subtask. Kafka and Flink hash keys
   * differently, so reinterpretAsKeyedStream is invalid on the record's own key. The derived key is
   * valid while the parallelism is unchanged, and while equal partition indexes of the posts and
   * votes topics have one reader, as the connector assigns them at parallelism 1 or 2.
   */
  private static final class StateKeyAssigner extends RichMapFunction<FlinkEvent, FlinkEvent> {
    private static final long serialVersionUID = 1;

    private transient int subtaskIndex;

    @Override
    public void open(OpenContext context) {
      subtaskIndex = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    @Override
    public FlinkEvent map(FlinkEvent event) {
      long key =
          BaselineEvent.HASHER.hashCharsToLong(event.subject)
              + (event.type == BaselineEventType.CLICK ? event.computeEpochDay() << 32 : 0);
      while (computeSubtaskIndex(key) != subtaskIndex) {
        key++;
      }
      event.stateKey = key;
      return event;
    }

    private static int computeSubtaskIndex(long key) {
      int keyGroup =
          KeyGroupRangeAssignment.computeKeyGroupForKeyHash(Long.hashCode(key), MAX_PARALLELISM);
      return KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
          MAX_PARALLELISM, PARALLELISM, keyGroup);
    }
  }
}
