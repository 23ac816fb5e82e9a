package dev.fanfare.bench.contenders;

import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.report.PerformanceGoal;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import java.util.List;
import java.util.function.Function;

/**
 * A contender that has not been started.
 *
 * @param inputFraction the fraction of the warm-up and timed records that a slow contender receives
 * @param isRepeated whether it runs {@code --runs} times; a contender in no goal runs once
 */
public record ContenderSpec(
    String name, double inputFraction, boolean isRepeated, ContenderFactory factory) {
  public static final ContenderSpec FANFARE = ofFanfare(PerformanceGoal.FANFARE, "1g");
  public static final ContenderSpec BATCH_LUA =
      ofBaseline("batch-lua", 1, true, RedisResults::ofPartitionedKeys);
  public static final ContenderSpec FLINK =
      ofBaseline("flink", 1, true, RedisResults::ofPartitionedKeys);
  public static final ContenderSpec POSTGRES =
      ofBaseline("postgres", 0.5, true, PostgresResults::new);
  public static final ContenderSpec LUA =
      ofBaseline("lua", 0.15, false, RedisResults::ofGlobalKeys);
  public static final ContenderSpec STREAMS =
      ofBaseline("streams", 0.25, false, StreamsResults::new);
  public static final ContenderSpec PARSE =
      ofBaseline("parse", 1, false, RedisResults::ofOffsetsOnly);
  public static final ContenderSpec BARE = ofBaseline("bare", 1, true, RedisResults::ofGlobalKeys);

  /** Starts a contender on a new {@code namespace}, and creates the namespace's topics. */
  public interface ContenderFactory {
    Contender start(BenchmarkEnvironment environment, String namespace, GeneratedInput input);
  }

  /** Returns Fanfare with a heap of {@code heapSize}, such as "1g", and flags for {@code up}. */
  public static ContenderSpec ofFanfare(String name, String heapSize, String... flags) {
    return new ContenderSpec(
        name,
        1,
        true,
        (environment, namespace, input) ->
            new FanfareContender(environment, namespace, heapSize, List.of(flags)));
  }

  private static ContenderSpec ofBaseline(
      String name,
      double inputFraction,
      boolean isRepeated,
      Function<BenchmarkEnvironment, BaselineResults> resultsFactory) {
    return new ContenderSpec(
        name,
        inputFraction,
        isRepeated,
        (environment, namespace, input) ->
            new BaselineContender(
                environment, name, namespace, input, resultsFactory.apply(environment)));
  }

  /** Returns this contender for a scenario in which no goal refers to it. */
  public ContenderSpec withSingleRun() {
    return new ContenderSpec(name, inputFraction, false, factory);
  }
}
