package dev.fanfare.features.lotteries;

/** Thrown if a lottery with all its winners exceeds the memory limit of one query. */
public final class LotteryTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LotteryTooLargeException(long maxBytes) {
    super(
        "the lottery's draws exceed the memory limit of one response (maxBytes=%d)"
            .formatted(maxBytes),
        null,
        false,
        false);
  }
}
