package dev.fanfare.testkit.audit;

import java.util.List;

/**
 * The result of comparing an API with the reference model.
 *
 * @param responseCount the number of compared responses; a paginated list counts once
 * @param mismatchCount the number of responses that differ from the model
 * @param firstMismatches a one-line description of each of the first mismatches
 */
public record VerificationReport(
    long responseCount, long requestCount, long mismatchCount, List<String> firstMismatches) {
  /** Throws an AssertionError prefixed with {@code context} if any response differs. */
  public VerificationReport assertNoMismatches(String context) {
    if (mismatchCount > 0) {
      throw new AssertionError(context + ": " + this);
    }
    return this;
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder(
            "%d of %d responses differ from the model (%d requests)"
                .formatted(mismatchCount, responseCount, requestCount));
    firstMismatches.forEach(line -> text.append("\n  ").append(line));
    return text.toString();
  }
}
