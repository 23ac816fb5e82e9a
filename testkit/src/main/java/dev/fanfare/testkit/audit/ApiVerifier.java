package dev.fanfare.testkit.audit;

import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ExpectedResponses;
import dev.fanfare.testkit.model.ReferenceModel;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Compares the responses of a running API with the reference model. Sync first, and send no events
 * during verification.
 */
public final class ApiVerifier {
  private static final int THREAD_COUNT = 4;
  private static final int MAX_REPORTED_MISMATCHES = 20;

  private final ApiClient client;

  public ApiVerifier(ApiClient client) {
    this.client = client;
  }

  /** Verifies every post, user, link, board, counter, cart and lottery. */
  public VerificationReport verify(ReferenceModel model) {
    return verify(model, Integer.MAX_VALUE);
  }

  /**
   * Verifies rankings, follows, boards, counters, carts and lotteries completely, but only {@code
   * sampleSize} each of single posts, links, timelines and relations. Intended for millions of
   * events.
   */
  public VerificationReport verify(ReferenceModel model, int sampleSize) {
    ResponseVerifier verifier = new ResponseVerifier(client);
    AtomicLong responseCount = new AtomicLong();
    AtomicLong mismatchCount = new AtomicLong();
    Queue<String> mismatches = new ConcurrentLinkedQueue<>();
    Semaphore permits = new Semaphore(THREAD_COUNT);
    ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT);
    try {
      ExpectedResponses.generate(
          model,
          sampleSize,
          verifier::fetchPublishedSeed,
          expected -> {
            responseCount.incrementAndGet();
            permits.acquireUninterruptibly();
            executor.execute(
                () -> {
                  try {
                    verifier.verify(expected);
                  } catch (RuntimeException | Error failure) {
                    if (mismatchCount.incrementAndGet() <= MAX_REPORTED_MISMATCHES) {
                      mismatches.add(ResponseVerifier.describeFailure(expected, failure));
                    }
                  } finally {
                    permits.release();
                  }
                });
          });
      permits.acquireUninterruptibly(THREAD_COUNT);
    } finally {
      executor.shutdown();
    }
    return new VerificationReport(
        responseCount.get(),
        verifier.getRequestCount(),
        mismatchCount.get(),
        List.copyOf(mismatches));
  }
}
