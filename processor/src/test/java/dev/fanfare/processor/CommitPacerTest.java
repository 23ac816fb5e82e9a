package dev.fanfare.processor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitPacerTest {
  private static final long MILLISECOND = 1_000_000;

  @ParameterizedTest(name = "{0} events/s, {1} ms, behind={2}, flowing={3}")
  @CsvSource({
    "20000, 0, false, true, false",
    "200000, 59, false, true, true",
    "200000, 61, false, true, false",
    "200000, 1, false, false, false",
    "8000000, 101, false, true, false",
    "0, 999, true, false, true",
    "0, 1001, true, true, false"
  })
  void batchLengthFollowsTheRateAndTheBacklog(
      int eventsPerSecond, long elapsedMillis, boolean behind, boolean flowing, boolean expected) {
    CommitPacer pacer = new CommitPacer(8);
    pacer.startBatch(0);
    pacer.addRecords(eventsPerSecond / 8);
    pacer.startBatch(1000 * MILLISECOND);
    assertThat(pacer.shouldContinue((1000 + elapsedMillis) * MILLISECOND, behind, flowing))
        .isEqualTo(expected);
  }
}
