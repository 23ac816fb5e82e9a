package dev.fanfare.store.status;

import dev.fanfare.events.Code;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.OutcomeTotals;
import dev.fanfare.store.schema.Codec;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** A mutable accumulator for {@link OutcomeTotals}. */
public final class OutcomeCounter {
  private final long[] countsByOutcome = new long[Outcome.values().length];
  private final Map<Code, Long> rejectionCounts = new EnumMap<>(Code.class);

  private final Map<Code, Long> redriveCounts = new EnumMap<>(Code.class);

  /** Reverses one rejection with {@code code}. */
  public void addRedrive(Code code) {
    addRejection(code, -1);
    redriveCounts.merge(code, 1L, Long::sum);
  }

  public void addOutcome(Outcome outcome, long count) {
    countsByOutcome[outcome.ordinal()] += count;
  }

  public void addRejection(Code code, long count) {
    rejectionCounts.merge(code, count, Long::sum);
  }

  public OutcomeTotals toTotals() {
    return new OutcomeTotals(
        countsByOutcome[Outcome.APPLIED.ordinal()],
        countsByOutcome[Outcome.DUPLICATE.ordinal()],
        countsByOutcome[Outcome.WAITING.ordinal()],
        Map.copyOf(rejectionCounts),
        Map.copyOf(redriveCounts));
  }

  /**
   * Passes each non-zero count to {@code field}, with its field name in a request's outcomes hash.
   */
  public void forEachField(ObjLongConsumer<String> field) {
    for (Outcome outcome : Outcome.values()) {
      if (countsByOutcome[outcome.ordinal()] != 0) {
        field.accept(outcome.name(), countsByOutcome[outcome.ordinal()]);
      }
    }
    rejectionCounts.forEach((code, count) -> field.accept(code.toString(), count));
  }

  /** Parses a request's outcomes hash: upper-case fields are outcomes, the others error codes. */
  static OutcomeTotals parseTotals(Map<byte[], byte[]> hash) {
    OutcomeCounter counts = new OutcomeCounter();
    hash.forEach(
        (field, value) -> {
          String name = Codec.TEXT.decode(field);
          long count = Codec.LONG.decode(value);
          if (RequestProgress.isProgressField(name)) {
            return;
          }
          if (Character.isUpperCase(name.charAt(0))) {
            counts.addOutcome(Outcome.valueOf(name), count);
          } else {
            counts.rejectionCounts.put(Code.valueOf(name.toUpperCase(Locale.ROOT)), count);
          }
        });
    return counts.toTotals();
  }
}
