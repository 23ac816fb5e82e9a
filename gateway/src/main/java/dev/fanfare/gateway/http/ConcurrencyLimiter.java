package dev.fanfare.gateway.http;

import dev.fanfare.query.http.ProblemException;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.Semaphore;

/** Limits the number of concurrent long-lived requests of one kind. */
public final class ConcurrencyLimiter {
  public static final int MAX_CONCURRENT_REQUESTS = 1000;

  private final Semaphore permits = new Semaphore(MAX_CONCURRENT_REQUESTS);
  private final String resourceName;

  public ConcurrencyLimiter(String resourceName) {
    this.resourceName = resourceName;
  }

  /** Acquires a permit until the response ends or the client disconnects, or throws a 429. */
  public void acquirePermit(RoutingContext ctx) {
    if (!permits.tryAcquire()) {
      throw ProblemException.overloaded(resourceName + " (" + MAX_CONCURRENT_REQUESTS + ")");
    }
    ctx.addEndHandler(ended -> permits.release());
  }

  public int getAcquiredCount() {
    return MAX_CONCURRENT_REQUESTS - permits.availablePermits();
  }
}
