package dev.fanfare.query.http;

import dev.fanfare.events.Unusable;
import dev.fanfare.features.lotteries.LotteryTooLargeException;
import dev.fanfare.features.posts.PageTooLargeException;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.NotReadyException;
import dev.fanfare.store.read.MemoryLimiter.MemoryLimitExceededException;
import io.lettuce.core.RedisException;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Maps exceptions to HTTP statuses and error codes. */
public final class ProblemMapper {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

  private ProblemMapper() {}

  /** Returns the problem for {@code failure}. An unexpected exception is logged and maps to 500. */
  public static ProblemException toProblem(Throwable failure) {
    Throwable cause = Futures.unwrapCause(failure);
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof ProblemException problem) {
      return problem;
    } else if (cause instanceof NotReadyException notReady) {
      return new ProblemException(503, notReady.isHalted() ? "halted" : "not_ready", message);
    } else if (cause instanceof MemoryLimitExceededException) {
      return new ProblemException(429, "overloaded", message);
    } else if (cause instanceof PageTooLargeException page) {
      return ProblemException.invalidParameter(
          "limit",
          "is too high for posts this long: the server has memory for "
              + page.getMaxPostCount()
              + " of them on a page");
    } else if (cause instanceof LotteryTooLargeException) {
      return new ProblemException(
          400,
          "invalid_parameter",
          message
              + "; page through /v1/lotteries/{lottery}/draws and /v1/lotteries/{lottery}/draws/{draw}/winners");
    } else if (cause instanceof Unusable) {
      return ProblemException.unavailable(message);
    } else if (cause instanceof RedisException || cause instanceof IOException) {
      return ProblemException.unavailable("Redis is unavailable: " + message);
    } else if (cause instanceof CancellationException
        || cause instanceof RejectedExecutionException) {
      return ProblemException.unavailable("the server is shutting down");
    }
    LOG.error("Unexpected exception while handling a request", cause);
    return new ProblemException(500, "internal", "internal server error; see the server's log");
  }
}
