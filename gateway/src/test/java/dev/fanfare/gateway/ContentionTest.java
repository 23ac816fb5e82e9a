package dev.fanfare.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.RawHttpConnection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ContentionTest {
  private static final int CLIENT_COUNT = 64;
  private static final int ITERATION_COUNT = 10;

  private final AtomicInteger lockHolderCount = new AtomicInteger();
  private final Queue<Long> fencingTokens = new ConcurrentLinkedQueue<>();
  private final Queue<Long> serials = new ConcurrentLinkedQueue<>();
  private final Queue<Long> poppedValues = new ConcurrentLinkedQueue<>();

  @Test
  void clientsOfTwoProcessesNeverReceiveTheSameLockSerialOrListItem() throws Exception {
    ExecutorService executor = Executors.newFixedThreadPool(CLIENT_COUNT);
    try (GatewayFixture.SmallHeapProcess secondGateway =
        GatewayFixture.SmallHeapProcess.start(GatewayFixture.EVENT_LOG)) {
      List<Callable<Void>> clients =
          IntStream.range(0, CLIENT_COUNT)
              .<Callable<Void>>mapToObj(
                  i ->
                      () ->
                          runClient(
                              i,
                              i % 2 == 0
                                  ? secondGateway.port()
                                  : GatewayFixture.UNAUTHENTICATED_GATEWAY.port()))
              .toList();
      for (Future<Void> client : executor.invokeAll(clients)) {
        client.get();
      }
    } finally {
      executor.shutdownNow();
    }
    int callCount = CLIENT_COUNT * ITERATION_COUNT;
    assertThat(List.copyOf(fencingTokens)).hasSize(callCount).isSorted().doesNotHaveDuplicates();
    assertThat(serials.stream().sorted())
        .isEqualTo(LongStream.rangeClosed(1, 3L * callCount).boxed().toList());
    assertThat(poppedValues.stream().sorted())
        .isEqualTo(LongStream.range(0, callCount).boxed().toList());
  }

  private Void runClient(int clientIndex, int port) {
    try (RawHttpConnection client = ApiClient.of(port).openRawConnection()) {
      for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
        JsonNode serialRange = client.send("POST /v1/serials/contended?count=3").parseJson();
        LongStream.rangeClosed(serialRange.get("first").asLong(), serialRange.get("last").asLong())
            .forEach(serials::add);

        JsonNode lease = client.send("POST /v1/locks/contended?ttl=60&wait=50").parseJson();
        assertThat(lockHolderCount.incrementAndGet()).isEqualTo(1);
        fencingTokens.add(lease.get("fence").asLong());
        client.send("PUT /v1/locks/contended/" + lease.get("token").asText());
        lockHolderCount.decrementAndGet();
        assertThat(
                client.send("DELETE /v1/locks/contended/" + lease.get("token").asText()).status())
            .isEqualTo(204);
      }
      // The first half of the clients push and the second half pop, in both gateway processes.
      for (int i = 0; i < 2 * ITERATION_COUNT; i++) {
        if (clientIndex < CLIENT_COUNT / 2) {
          client.sendJson(
              "POST /v1/lists/contended", Integer.toString(clientIndex * 2 * ITERATION_COUNT + i));
        } else {
          poppedValues.add(
              client
                  .send("POST /v1/lists/contended/pop?wait=50")
                  .parseJson()
                  .get("value")
                  .asLong());
        }
      }
    }
    return null;
  }
}
