package dev.fanfare.integration.faults;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.UserErase;
import dev.fanfare.testkit.workload.EventShuffler;
import dev.fanfare.testkit.workload.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Generates the events of one run: the mixed workload, padded with clicks and counts. The padding
 * is cheap to apply and verify, and a lost or duplicated event changes a sum.
 */
final class TrafficGenerator {
  private static final double DUPLICATE_PROBABILITY = 0.02;
  private static final int FILLER_NAME_COUNT = 500;
  private static final Instant FILLER_TIME = Instant.parse("2020-02-02T12:00:00Z");
  private static final int DELAYED_DUPLICATE_INTERVAL = 20;

  private final long size;
  private final int mixedPercent;
  private final Workload workload;
  private final SplittableRandom random;
  private List<Event> delayedDuplicates = List.of();
  private long generatedCount;
  private boolean omitsErasures;

  TrafficGenerator(long seed, long size, int mixedPercent) {
    this.size = size;
    this.mixedPercent = mixedPercent;
    workload = new Workload(seed, countMixedEvents(size));
    random = new SplittableRandom(~seed);
  }

  long size() {
    return size;
  }

  long getGeneratedCount() {
    return generatedCount;
  }

  /** Returns up to {@code maxCount} new events, plus some duplicates. */
  List<Event> nextChunk(long maxCount) {
    long end = Math.min(size, generatedCount + maxCount);
    List<Event> mixed =
        workload.nextEvents((int) (countMixedEvents(end) - countMixedEvents(generatedCount)));
    List<Event> chunk =
        new ArrayList<>(EventShuffler.shuffle(mixed, DUPLICATE_PROBABILITY, random));
    for (long index = generatedCount + mixed.size(); index < end; index++) {
      String name = "fill" + random.nextInt(FILLER_NAME_COUNT);
      Action action = random.nextBoolean() ? new Click(name, "fill", 1) : new Count(name);
      chunk.add(action.withId("f" + index).at(FILLER_TIME));
    }
    generatedCount = end;
    chunk.removeIf(event -> omitsErasures && event.action() instanceof UserErase);
    // Duplicates sent long after the original, which only the ids stored in Redis may still detect.
    if (random.nextInt(DELAYED_DUPLICATE_INTERVAL) == 0 && !chunk.isEmpty()) {
      List<Event> duplicates = delayedDuplicates;
      delayedDuplicates = List.copyOf(chunk);
      chunk.addAll(duplicates);
    }
    return chunk;
  }

  private long countMixedEvents(long events) {
    return events * mixedPercent / 100;
  }

  /** Omits {@code user.erase}, whose results depend on when a compaction runs. */
  void omitErasures() {
    omitsErasures = true;
  }
}
