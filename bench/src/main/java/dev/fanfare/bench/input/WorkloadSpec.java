package dev.fanfare.bench.input;

import dev.fanfare.events.Action;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;

/**
 * The definition of a seeded event stream. Only names of one letter and a number are checked.
 *
 * @param setupCount the number of initial records, which create the state that later ones need
 * @param warmUpCount the number of untimed records after the setup
 * @param timedCount the number of records after the warm-up
 * @param streamGenerator generates the warm-up and the timed records
 * @param hasDuplicates whether 1% of the records after the setup are duplicates
 * @param ageSeconds the number of seconds to subtract from the time of the setup event with each
 *     index
 */
public record WorkloadSpec(
    int setupCount,
    int warmUpCount,
    int timedCount,
    ActionGenerator setupGenerator,
    ActionGenerator streamGenerator,
    boolean hasDuplicates,
    IntUnaryOperator ageSeconds) {

  /** Generates the action at {@code index}, which starts at 0 in the setup and again after it. */
  public interface ActionGenerator {
    Action generateAction(int index, SplittableRandom random);
  }

  /** Returns a workload with duplicates, no setup, and a warm-up of half of {@code timedCount}. */
  static WorkloadSpec of(int timedCount, ActionGenerator generator) {
    return new WorkloadSpec(0, timedCount / 2, timedCount, generator, generator, true, index -> 0);
  }

  WorkloadSpec withSetup(int count, ActionGenerator generator) {
    return new WorkloadSpec(
        count, warmUpCount, timedCount, generator, streamGenerator, hasDuplicates, ageSeconds);
  }

  WorkloadSpec withoutDuplicates() {
    return new WorkloadSpec(
        setupCount, warmUpCount, timedCount, setupGenerator, streamGenerator, false, ageSeconds);
  }

  WorkloadSpec withAgeSeconds(IntUnaryOperator newAgeSeconds) {
    return new WorkloadSpec(
        setupCount,
        warmUpCount,
        timedCount,
        setupGenerator,
        streamGenerator,
        hasDuplicates,
        newAgeSeconds);
  }

  public WorkloadSpec withCounts(int newWarmUpCount, int newTimedCount) {
    return new WorkloadSpec(
        setupCount,
        newWarmUpCount,
        newTimedCount,
        setupGenerator,
        streamGenerator,
        hasDuplicates,
        ageSeconds);
  }

  /** Returns the same setup, with {@code fraction} of the warm-up and of the timed records. */
  public WorkloadSpec withFraction(double fraction) {
    return withCounts((int) (warmUpCount * fraction), Math.max(1, (int) (timedCount * fraction)));
  }

  public int getRecordCount() {
    return setupCount + warmUpCount + timedCount;
  }
}
