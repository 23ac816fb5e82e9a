package dev.fanfare.bench.scenarios;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BenchmarkMetric;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import java.util.Arrays;

/**
 * Measures the time from an event's scheduled send until an HTTP response shows it. The samples are
 * the markers of {@link Workloads#createSite}: a counter's value says how many of its markers are
 * readable. A sample includes up to one poll interval and one request.
 */
final class LatencyBenchmark {
  private static final int EVENTS_PER_SECOND = 20_000;
  private static final int POLL_INTERVAL_MILLIS = 2;

  private LatencyBenchmark() {}

  static void measureLatency(ScenarioRun run) {
    // Whole seconds are a whole number of cycles through the marker counters.
    int warmUpCount = EVENTS_PER_SECOND * run.workloads().scaleSize(45);
    int timedCount = EVENTS_PER_SECOND * run.workloads().scaleSize(8);
    run.runTrials(
        run.workloads().createSite().withCounts(warmUpCount, run.runCount() * timedCount),
        trial -> {
          measureDelays(trial, warmUpCount);
          for (int runIndex = 0; runIndex < run.runCount(); runIndex++) {
            // The broker shares this JVM, and must not pause for earlier garbage while timed.
            System.gc();
            trial.recordUsage(
                run.name(),
                () -> {
                  double[] delaysMillis = measureDelays(trial, timedCount);
                  trial.recordValue(
                      run.name(), BenchmarkMetric.MILLIS, delaysMillis[delaysMillis.length / 2]);
                  trial.recordValue(
                      run.name(),
                      BenchmarkMetric.P99_MILLIS,
                      delaysMillis[delaysMillis.length * 99 / 100]);
                  return timedCount;
                });
          }
          trial.awaitApplied();
          trial.verifyResults();
        });
  }

  /** Sends the next {@code eventCount} events, and returns the markers' delays in ms, sorted. */
  private static double[] measureDelays(ContenderTrial trial, int eventCount) {
    int cycleLength = Workloads.MARKER_INTERVAL * Workloads.MARKER_COUNTER_COUNT;
    int initialValue =
        (trial.producer.getSentCount() - trial.input.getWorkload().setupCount()) / cycleLength;
    double[] delaysMillis = new double[eventCount / Workloads.MARKER_INTERVAL];
    int[] observedCounts = new int[Workloads.MARKER_COUNTER_COUNT];
    RateLimitedSender sender = new RateLimitedSender(trial.producer, eventCount, EVENTS_PER_SECOND);
    BenchmarkStopwatch.waitUntil(
        "every marker to be readable",
        POLL_INTERVAL_MILLIS,
        () -> {
          JsonNode counters = trial.contender.getApi().getJson("/v1/counters").required("items");
          long nowNanos = System.nanoTime();
          for (JsonNode item : counters) {
            int counter = Integer.parseInt(item.required("counter").asText().substring(1));
            for (;
                observedCounts[counter] < item.required("value").asInt() - initialValue;
                observedCounts[counter]++) {
              int marker = observedCounts[counter] * Workloads.MARKER_COUNTER_COUNT + counter;
              delaysMillis[marker] =
                  (nowNanos - sender.getScheduledNanos(marker * Workloads.MARKER_INTERVAL)) / 1e6;
            }
          }
          return Arrays.stream(observedCounts).sum() == delaysMillis.length;
        });
    sender.awaitCompletion();
    Arrays.sort(delaysMillis);
    return delaysMillis;
  }
}
