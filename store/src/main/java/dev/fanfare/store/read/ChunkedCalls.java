package dev.fanfare.store.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Makes asynchronous calls with bounded concurrency, so that one query cannot starve others. */
public final class ChunkedCalls {
  private static final int DEFAULT_MAX_CONCURRENT_CALLS = 256;

  private ChunkedCalls() {}

  /** Applies {@code call} to each of {@code requests}, and returns the responses in order. */
  public static <Q, A> CompletableFuture<List<A>> map(
      List<Q> requests, Function<Q, ? extends CompletionStage<A>> call) {
    return map(requests, DEFAULT_MAX_CONCURRENT_CALLS, call);
  }

  public static <Q, A> CompletableFuture<List<A>> map(
      List<Q> requests, int maxConcurrent, Function<Q, ? extends CompletionStage<A>> call) {
    return mapRemaining(requests, maxConcurrent, call, new ArrayList<>(requests.size()));
  }

  private static <Q, A> CompletableFuture<List<A>> mapRemaining(
      List<Q> requests,
      int maxConcurrent,
      Function<Q, ? extends CompletionStage<A>> call,
      List<A> responses) {
    int start = responses.size();
    int count = Math.min(maxConcurrent, requests.size() - start);
    return Futures.invokeAll(count, i -> call.apply(requests.get(start + i)))
        .thenCompose(
            chunk -> {
              responses.addAll(chunk);
              return responses.size() == requests.size()
                  ? completedFuture(responses)
                  : mapRemaining(requests, maxConcurrent, call, responses);
            });
  }
}
