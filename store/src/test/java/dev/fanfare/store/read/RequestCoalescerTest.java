package dev.fanfare.store.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.redis.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestCoalescerTest {
  private final List<List<String>> batches = new ArrayList<>();
  private final List<CompletableFuture<Integer>> calls = new ArrayList<>();
  private final RequestCoalescer<String, Integer> coalescer =
      new RequestCoalescer<>(
          requests -> {
            if (requests.contains("throws")) {
              throw new IllegalStateException("rejected");
            }
            batches.add(requests);
            calls.add(new CompletableFuture<>());
            return calls.get(calls.size() - 1);
          },
          request -> 1,
          2);

  @Test
  void requestsSubmittedDuringACallAreBatchedIntoTheNextCall() {
    var first = coalescer.submit("a");
    var second = coalescer.submit("b");
    var third = coalescer.submit("c");
    calls.get(0).complete(1);
    assertThat(first).isCompletedWithValue(1);
    assertThat(second).isNotDone();
    calls.get(1).complete(2);
    assertThat(List.of(second.join(), third.join())).containsExactly(2, 2);
    assertThat(batches).containsExactly(List.of("a"), List.of("b", "c"));
  }

  @Test
  void requestsBeyondMaxBatchWeightGoIntoANewBatch() {
    List<String> requests = List.of("a", "b", "c", "d");
    var responses = Futures.invokeAll(requests.size(), i -> coalescer.submit(requests.get(i)));
    IntStream.range(0, 3).forEach(i -> calls.get(i).complete(i));
    assertThat(responses).isCompletedWithValue(List.of(0, 1, 1, 2));
  }

  @Test
  void failedCallOrCancelledRequestDoesNotBlockOtherRequests() {
    assertThat(coalescer.submit("throws")).isCompletedExceptionally();
    var failed = coalescer.submit("a");
    coalescer.submit("b").cancel(true);
    var last = coalescer.submit("c");
    calls.get(0).completeExceptionally(new IllegalStateException("unavailable"));
    calls.get(1).complete(2);
    assertThat(failed).isCompletedExceptionally();
    assertThat(last).isCompletedWithValue(2);
  }
}
