package dev.fanfare.bench.contenders;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.BaselineKeys;
import dev.fanfare.bench.baselines.PackedBallots;
import dev.fanfare.bench.input.CheckedValue;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.RedisInstance;
import dev.fanfare.bench.rig.StoreInstance;
import dev.fanfare.events.Score;
import io.lettuce.core.api.sync.RedisCommands;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys that event.lua and {@link BaselineKeys} list. */
final class RedisResults implements BaselineResults {
  private enum KeyLayout {
    GLOBAL,
    PARTITIONED,
    OFFSETS_ONLY
  }

  private final RedisInstance store;
  private final RedisCommands<String, String> redis;
  private final KeyLayout layout;

  private RedisResults(BenchmarkEnvironment environment, KeyLayout layout) {
    store = new RedisInstance(environment);
    redis = store.getCommands();
    this.layout = layout;
  }

  static RedisResults ofGlobalKeys(BenchmarkEnvironment environment) {
    return new RedisResults(environment, KeyLayout.GLOBAL);
  }

  static RedisResults ofPartitionedKeys(BenchmarkEnvironment environment) {
    return new RedisResults(environment, KeyLayout.PARTITIONED);
  }

  static RedisResults ofOffsetsOnly(BenchmarkEnvironment environment) {
    return new RedisResults(environment, KeyLayout.OFFSETS_ONLY);
  }

  @Override
  public Optional<StoreInstance> getStore() {
    return Optional.of(store);
  }

  @Override
  public Map<String, Long> readOffsets(String namespace) {
    Map<String, Long> offsets = new HashMap<>();
    redis
        .hgetall(BaselineKeys.OFFSETS)
        .forEach((partition, offset) -> offsets.put(partition, Long.valueOf(offset)));
    return offsets;
  }

  @Override
  public Optional<ToLongFunction<CheckedValue>> createValueReader(String namespace) {
    return layout == KeyLayout.OFFSETS_ONLY ? Optional.empty() : Optional.of(this::readValue);
  }

  private long readValue(CheckedValue value) {
    String name = value.name();
    return switch (value.quantity()) {
      case CLICKS -> {
        long today = LocalDate.now(ZoneOffset.UTC).toEpochDay();
        yield LongStream.range(0, CheckedValue.BOARD_DAY_COUNT)
            .map(age -> readClicks(name, today - age))
            .sum();
      }
      case TOPIC_USERS -> {
        long today = LocalDate.now(ZoneOffset.UTC).toEpochDay();
        yield redis.pfcount(
            LongStream.range(0, CheckedValue.BOARD_DAY_COUNT)
                .mapToObj(age -> BaselineKeys.getTopicUsers(today - age, name))
                .toArray(String[]::new));
      }
      case VOTES ->
          layout == KeyLayout.GLOBAL
              ? parseOrZero(redis.hget("post:" + name, "votes"))
              : sumPartitions(
                  keys ->
                      PackedBallots.computeNetVotes(
                          parseOrZero(redis.hget(keys.getVoteCounts(), name))));
      case LIKES -> redis.zcard("likes:" + name);
      case COUNTER -> parseOrZero(redis.hget("counters", name));
      case SCORES ->
          sumPartitions(
              keys ->
                  Stream.of(Score.Keep.values())
                      .mapToLong(
                          keep ->
                              readScore(
                                  keys.getLeaderboard(CheckedValue.LEADERBOARD, keep.toString()),
                                  name))
                      .sum());
      case CART -> redis.hvals("cart:" + name).stream().mapToLong(Long::parseLong).sum();
      case FOLLOWERS -> redis.zcard("followers:" + name);
      case INBOX ->
          CheckedValue.computeChecksum(
              redis.zrevrange("inbox:" + name, 0, BaselineConfig.TIMELINE_SIZE - 1).stream());
      case ENTRANTS -> redis.scard("entrants:" + name);
    };
  }

  private long readClicks(String topic, long epochDay) {
    return layout == KeyLayout.GLOBAL
        ? readScore("board:" + epochDay, topic)
        : sumPartitions(keys -> readScore(keys.getTopicRanking(epochDay), topic));
  }

  private long readScore(String sortedSet, String member) {
    return Objects.requireNonNullElse(redis.zscore(sortedSet, member), 0.0).longValue();
  }

  private static long sumPartitions(ToLongFunction<BaselineKeys> reader) {
    return IntStream.range(0, BaselineConfig.PARTITION_COUNT)
        .mapToObj(BaselineKeys::new)
        .mapToLong(reader)
        .sum();
  }

  private static long parseOrZero(@Nullable String number) {
    return number == null ? 0 : Long.parseLong(number);
  }
}
