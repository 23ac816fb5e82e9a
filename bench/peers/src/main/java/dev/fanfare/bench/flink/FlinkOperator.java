package dev.fanfare.bench.flink;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.BaselineEventType;
import dev.fanfare.bench.baselines.BaselineKeys;
import dev.fanfare.bench.baselines.PackedBallots;
import dev.fanfare.bench.baselines.RespArguments;
import dev.fanfare.bench.baselines.RespConnection;
import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Applies events to keyed state, and writes the absolute values of changed keys to Redis every 100
 * ms and before each checkpoint. It mutates state in place, which is valid on the heap backend
 * only: there, {@code value()} copies on write.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open before any other method.
final class FlinkOperator extends AbstractStreamOperator<Long>
    implements OneInputStreamOperator<FlinkEvent, Long> {
  private static final long serialVersionUID = 1;
  private static final int FLUSH_INTERVAL_MILLIS = 100;

  private final String redisUri;
  private transient ValueState<FlinkState> keyedState;
  private transient RespConnection redis;
  private transient List<List<FlinkState>> dirtyStatesByPartition;

  /** By partition; 0 if unchanged since the last flush. Only the harness reads stored offsets. */
  private transient Map<String, long[]> nextOffsetsByTopic;

  FlinkOperator(String redisUri) {
    this.redisUri = redisUri;
  }

  @Override
  public void open() throws Exception {
    keyedState =
        getPartitionedState(new ValueStateDescriptor<>("state", new FlinkStateSerializer()));
    redis = new RespConnection(redisUri);
    dirtyStatesByPartition =
        Stream.<List<FlinkState>>generate(ArrayList::new)
            .limit(BaselineConfig.PARTITION_COUNT)
            .toList();
    nextOffsetsByTopic = new HashMap<>();
    scheduleFlush();
  }

  private void scheduleFlush() {
    long flushTimeMillis =
        getProcessingTimeService().getCurrentProcessingTime() + FLUSH_INTERVAL_MILLIS;
    var unused =
        getProcessingTimeService()
            .registerTimer(
                flushTimeMillis,
                timeMillis -> {
                  flushChanges();
                  scheduleFlush();
                });
  }

  @Override
  public void processElement(StreamRecord<FlinkEvent> record) throws IOException {
    FlinkEvent event = record.getValue();
    long[] nextOffsets =
        nextOffsetsByTopic.computeIfAbsent(
            event.kafkaTopic, topic -> new long[BaselineConfig.PARTITION_COUNT]);
    nextOffsets[event.partition] = event.offset + 1;
    FlinkState state = keyedState.value();
    if (state == null) {
      if (event.type != BaselineEventType.VOTE) {
        state = FlinkState.fromFirstEvent(event);
        keyedState.update(state);
        markDirty(state);
      }
    } else if (state.applyEvent(event)) {
      markDirty(state);
    }
  }

  private void markDirty(FlinkState state) {
    if (!state.isDirty) {
      state.isDirty = true;
      dirtyStatesByPartition.get(state.partition).add(state);
    }
  }

  private void flushChanges() throws IOException {
    for (int partition = 0; partition < BaselineConfig.PARTITION_COUNT; partition++) {
      addRankingCommands(new BaselineKeys(partition), dirtyStatesByPartition.get(partition));
      dirtyStatesByPartition.get(partition).clear();
      for (var topic : nextOffsetsByTopic.entrySet()) {
        if (topic.getValue()[partition] > 0) {
          redis.addOffsetCommand(
              new TopicPartition(topic.getKey(), partition), topic.getValue()[partition]);
          topic.getValue()[partition] = 0;
        }
      }
    }
    redis.sendPipeline();
  }

  private void addRankingCommands(BaselineKeys keys, List<FlinkState> dirtyStates) {
    Long2ObjectMap<RespArguments> topicRankingsByDay = new Long2ObjectArrayMap<>();
    RespArguments voteCounts = new RespArguments().add("HSET").add(keys.getVoteCounts());
    RespArguments postRanking = new RespArguments().add("ZADD").add(keys.getPostRanking());
    boolean hasPosts = false;
    for (FlinkState state : dirtyStates) {
      state.isDirty = false;
      if (state.idHashes != null) {
        topicRankingsByDay
            .computeIfAbsent(
                state.time,
                (long day) -> new RespArguments().add("ZADD").add(keys.getTopicRanking(day)))
            .add(state.idHashes.size())
            .add(state.name);
      } else {
        hasPosts = true;
        voteCounts.add(state.name).add(PackedBallots.packCounts(state.upCount, state.downCount));
        postRanking
            .add(PackedBallots.computeScore(state.time, (long) state.upCount - state.downCount))
            .add(state.name);
      }
    }
    topicRankingsByDay.values().forEach(redis::addCommand);
    if (hasPosts) {
      redis.addCommand(voteCounts);
      redis.addCommand(postRanking);
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    flushChanges();
    redis.readReplies();
  }
}
