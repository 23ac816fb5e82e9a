package dev.fanfare.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Combinators for {@link CompletableFuture}. */
public final class Futures {
  private Futures() {}

  /**
   * Starts {@code call} concurrently for each index below {@code count}. Returns the results in
   * index order.
   */
  public static <T> CompletableFuture<List<T>> invokeAll(
      int count, IntFunction<? extends CompletionStage<T>> call) {
    List<CompletableFuture<T>> calls =
        IntStream.range(0, count).mapToObj(i -> call.apply(i).toCompletableFuture()).toList();
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> calls.stream().map(CompletableFuture::join).toList());
  }

  /**
   * Returns the cause of {@code failure} if it is a CompletionException, otherwise {@code failure}.
   */
  public static Throwable unwrapCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }
}
