package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Runs expensive asynchronous tasks one at a time, to bound their load on Redis and the heap. */
public final class SerialExecutor {
  private final Executor workers;
  private CompletableFuture<?> lastTask = completedFuture(null);

  public SerialExecutor(Executor workers) {
    this.workers = workers;
  }

  public synchronized <T> CompletableFuture<T> submit(Supplier<CompletableFuture<T>> task) {
    CompletableFuture<T> result = lastTask.thenComposeAsync(ignored -> task.get(), workers);
    lastTask = result.handle((value, failure) -> null);
    return result;
  }
}
