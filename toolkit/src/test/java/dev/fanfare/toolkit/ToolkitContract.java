package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.Lists.From.NEWEST;
import static dev.fanfare.toolkit.Lists.From.OLDEST;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfare.events.Namespace;
import dev.fanfare.redis.Redis;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.testkit.servers.SharedServers;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The toolkit tests that must pass on every Redis topology. */
@Timeout(60)
abstract class ToolkitContract {
  static final Duration LONG_DURATION = Duration.ofSeconds(50);

  final Namespace namespace = SharedServers.newNamespace();
  Toolkit toolkit;

  /** Simulates a second process. */
  Toolkit otherToolkit;

  abstract Redis getRedis();

  @BeforeEach
  void openToolkits() {
    toolkit = Toolkit.open(getRedis(), namespace);
    otherToolkit = Toolkit.open(getRedis(), namespace);
  }

  @AfterEach
  void closeToolkits() {
    toolkit.close();
    otherToolkit.close();
  }

  static Value parseJson(String text) {
    return Value.parse(text.replace('\'', '"'));
  }

  List<Value> readListItems(String list) {
    return toolkit.lists().page(list, null, 0, 1000).join().items();
  }

  long fetchTtlMillis(byte[] key) {
    try (RedisConnection<byte[], byte[]> raw = getRedis().openConnection(ByteArrayCodec.INSTANCE)) {
      return new RetryingConnection(raw).sendCommand(redis -> redis.pttl(key)).join();
    }
  }

  @Test
  void cachedValuesPersistUntilExpiredOrDeleted() {
    toolkit.cache().put("kept", parseJson("[1]"), null).join();
    toolkit.cache().put("brief", parseJson("2"), Duration.ofMillis(50)).join();
    await().until(() -> otherToolkit.cache().get("brief").join().isEmpty());
    assertThat(otherToolkit.cache().get("kept").join()).contains(parseJson("[1]"));
    toolkit.cache().delete("kept").join();
    assertThat(otherToolkit.cache().get("kept").join()).isEmpty();
  }

  @Test
  void multiKeyPutAndGetWorkUpToResponseLimit() {
    Value large = Value.of("x".repeat(1_000_000));
    toolkit
        .cache()
        .putAll(Map.of("a", parseJson("1"), "b", large, "c", parseJson("null")), null)
        .join();
    assertThat(toolkit.cache().getAll(List.of("c", "none", "b", "a", "a")).join())
        .containsExactly(
            Map.entry("c", parseJson("null")),
            Map.entry("b", large),
            Map.entry("a", parseJson("1")));
    toolkit.cache().putAll(Map.of("a", large, "c", large, "d", large, "e", large), null).join();
    assertThatThrownBy(() -> toolkit.cache().getAll(List.of("a", "b", "c", "d", "e")).join())
        .hasMessageContaining("fewer keys");
  }

  @Test
  void putAllWithInvalidKeyStoresNothing() {
    assertThatThrownBy(
            () -> toolkit.cache().putAll(Map.of("a", parseJson("1"), "", parseJson("2")), null))
        .isInstanceOf(Declined.class);
    assertThat(toolkit.cache().get("a").join()).isEmpty();
  }

  @Test
  void patchSetsAndRemovesFieldsAndPreservesOtherFieldsAndTtl() {
    String specialFields = "'x,\\'y\\t':{'a':'\\n,{'},'n':12345678901234567890.10";
    toolkit
        .cache()
        .put("k", parseJson("{'a':1," + specialFields + ",'gone':[]}"), LONG_DURATION)
        .join();
    assertThat(
            toolkit.cache().patch("k", parseJson("{'z':{},'\\u0061':2,'gone':null}"), null).join())
        .isTrue();
    assertThat(toolkit.cache().get("k").join())
        .contains(parseJson("{'a':2," + specialFields + ",'z':{}}"));
    assertThat(fetchTtlMillis(new ToolkitKeys(namespace).getCacheKey("k"))).isPositive();
  }

  @Test
  void failedPatchChangesNothing() {
    assertThat(toolkit.cache().patch("none", parseJson("{'a':1}"), null).join()).isFalse();
    assertThat(toolkit.cache().get("none").join()).isEmpty();
    Value halfLimitValue = Value.of(Map.of("a", "x".repeat(600_000)));
    toolkit.cache().putAll(Map.of("list", parseJson("[]"), "half", halfLimitValue), null).join();
    assertThatThrownBy(() -> toolkit.cache().patch("list", parseJson("{'a':1}"), null).join())
        .hasMessageContaining("not an object");
    Value oversizedPatch = Value.of(Map.of("b", "x".repeat(600_000)));
    assertThatThrownBy(() -> toolkit.cache().patch("half", oversizedPatch, null).join())
        .hasMessageContaining("at most");
    assertThat(toolkit.cache().get("half").join()).contains(halfLimitValue);
  }

  @Test
  void concurrentPatchesOfDifferentFieldsAreAllApplied() {
    toolkit.cache().put("k", parseJson("{}"), null).join();
    IntStream.range(0, 100)
        .mapToObj(
            i ->
                (i % 2 == 0 ? toolkit : otherToolkit)
                    .cache()
                    .patch("k", parseJson("{'" + i + "':1}"), null))
        .toList()
        .forEach(CompletableFuture::join);
    Map<?, ?> fields = toolkit.cache().get("k").join().orElseThrow().as(Map.class);
    assertThat(fields).hasSize(100);
  }

  @Test
  void sessionIsSharedAndRenewedOnAccess() {
    String id = toolkit.sessions().create(parseJson("{'user':'ana'}"), LONG_DURATION).join();
    byte[] key = new ToolkitKeys(namespace).getSessionKey(id);
    try (RedisConnection<byte[], byte[]> raw = getRedis().openConnection(ByteArrayCodec.INSTANCE)) {
      new RetryingConnection(raw).sendCommand(redis -> redis.expire(key, 20)).join();
      assertThat(otherToolkit.sessions().get(id).join()).contains(parseJson("{'user':'ana'}"));
      assertThat(fetchTtlMillis(key)).isBetween(20_001L, LONG_DURATION.toMillis());
      new RetryingConnection(raw).sendCommand(redis -> redis.expire(key, 20)).join();
      assertThat(otherToolkit.sessions().patch(id, parseJson("{'n':1}")).join()).isTrue();
      assertThat(fetchTtlMillis(key)).isBetween(20_001L, LONG_DURATION.toMillis());
    }
    assertThat(toolkit.sessions().get(id + "0").join()).isEmpty();
    assertThat(toolkit.sessions().get("not an id").join()).isEmpty();
    toolkit.sessions().delete(id).join();
    assertThat(otherToolkit.sessions().get(id).join()).isEmpty();
    assertThat(otherToolkit.sessions().patch(id, parseJson("{'n':2}")).join()).isFalse();
  }

  @Test
  void retriedCreateReturnsSameIdWithoutRecreatingDeletedSession() {
    Call call = Call.withKey("login-1");
    String id = toolkit.sessions().create(parseJson("{}"), LONG_DURATION, call).join();
    assertThat(toolkit.sessions().get(id).join()).contains(parseJson("{}"));
    toolkit.sessions().delete(id).join();
    assertThat(otherToolkit.sessions().create(parseJson("{}"), LONG_DURATION, call).join())
        .isEqualTo(id);
    assertThat(toolkit.sessions().get(id).join()).isEmpty();
  }

  @Test
  void onlyTheHolderExtendsOrReleasesALock() {
    Locks.Lease first = toolkit.locks().acquire("l", LONG_DURATION, ZERO).join().orElseThrow();
    assertThat(otherToolkit.locks().acquire("l", LONG_DURATION, Duration.ofMillis(30)).join())
        .isEmpty();
    assertThat(otherToolkit.locks().extend("l", "guess", LONG_DURATION).join()).isFalse();
    assertThat(otherToolkit.locks().release("l", "guess").join()).isFalse();
    assertThat(otherToolkit.locks().extend("l", first.token(), Duration.ofMillis(20)).join())
        .isTrue();

    Locks.Lease second =
        otherToolkit.locks().acquire("l", LONG_DURATION, LONG_DURATION).join().orElseThrow();
    assertThat(second.fence()).isGreaterThan(first.fence());
    assertThat(toolkit.locks().release("l", first.token()).join()).isFalse();
    assertThat(toolkit.locks().release("l", second.token()).join()).isTrue();
  }

  @Test
  void listSupportsFifoAndLifoPops() {
    for (int i = 1; i <= 3; i++) {
      assertThat(toolkit.lists().push("q", Value.of(i)).join()).isEqualTo(i);
    }
    assertThat(toolkit.lists().pop("q", OLDEST, ZERO).join()).contains(Value.of(1));
    assertThat(toolkit.lists().pop("q", NEWEST, ZERO).join()).contains(Value.of(3));
    assertThat(toolkit.lists().pop("q", NEWEST, ZERO).join()).contains(Value.of(2));
    assertThat(toolkit.lists().pop("q", OLDEST, Duration.ofMillis(30)).join()).isEmpty();
  }

  @Test
  void cursorPositionIsStableAcrossPops() {
    IntStream.range(0, 6).forEach(i -> toolkit.lists().push("q", Value.of(i)).join());
    Lists.ListPage first = toolkit.lists().page("q", null, 0, 3).join();
    toolkit.lists().pop("q", OLDEST, ZERO).join();
    toolkit.lists().pop("q", OLDEST, ZERO).join();
    assertThat(toolkit.lists().page("q", first.next(), 0, 3).join())
        .isEqualTo(new Lists.ListPage(List.of(Value.of(3), Value.of(4), Value.of(5)), null, 4));
  }

  @Test
  void waitingPopsDoNotBlockOtherCallsAndEachReceivesOneItem() {
    var waiting =
        IntStream.range(0, 50)
            .mapToObj(i -> toolkit.lists().pop("q", OLDEST, LONG_DURATION))
            .toList();
    assertThat(toolkit.serials().take("s", 1).join().first()).isEqualTo(1);
    assertThat(waiting).noneMatch(CompletableFuture::isDone);
    IntStream.range(0, 50).forEach(i -> otherToolkit.lists().push("q", Value.of(i)).join());
    assertThat(waiting.stream().map(pop -> pop.join().orElseThrow().as(Integer.class)))
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 50).boxed().toList());
  }

  @Test
  void cancelledWaiterConsumesNothing() {
    var cancelledPop = toolkit.lists().pop("q", OLDEST, LONG_DURATION);
    var activePop = toolkit.lists().pop("q", OLDEST, LONG_DURATION);
    cancelledPop.cancel(false);
    toolkit.lists().push("q", parseJson("1")).join();
    assertThat(activePop.join()).contains(parseJson("1"));
  }

  @Test
  void acquisitionCancelledBeforeDeliveryIsRolledBack() throws InterruptedException {
    var deliveries = new LinkedBlockingQueue<Runnable>();
    toolkit.lists().push("q", parseJson("1")).join();
    toolkit.lists().push("q", parseJson("2")).join();
    for (String key : new String[] {null, "key"}) {
      Call deferredCall = new Call(key, deliveries::add);
      var pop = toolkit.lists().pop("q", OLDEST, LONG_DURATION, deferredCall);
      Runnable delivery = deliveries.take();
      assertThat(readListItems("q")).containsExactly(parseJson("2"));
      pop.cancel(false);
      delivery.run();
      await()
          .untilAsserted(
              () -> assertThat(readListItems("q")).containsExactly(parseJson("1"), parseJson("2")));

      var lock = toolkit.locks().acquire("l" + key, Duration.ofHours(1), ZERO, deferredCall);
      delivery = deliveries.take();
      lock.cancel(false);
      delivery.run();
      assertThat(otherToolkit.locks().acquire("l" + key, LONG_DURATION, LONG_DURATION).join())
          .isPresent();
    }
  }

  @Test
  void itemDeliveredToRetryIsNotRolledBackByFirstAttempt() throws InterruptedException {
    var deliveries = new LinkedBlockingQueue<Runnable>();
    toolkit.lists().push("q", parseJson("1")).join();
    var first = toolkit.lists().pop("q", OLDEST, ZERO, new Call("key", deliveries::add));
    Runnable delivery = deliveries.take();
    assertThat(otherToolkit.lists().pop("q", OLDEST, ZERO, Call.withKey("key")).join())
        .contains(parseJson("1"));
    first.cancel(false);
    delivery.run();
    // The first read may precede a rollback that has to load its script. The second cannot.
    assertThat(readListItems("q")).isEmpty();
    assertThat(readListItems("q")).isEmpty();
  }

  @Test
  void idempotencyKeyReplaysFirstResult() {
    Call call = Call.withKey("k");
    List<List<Object>> results = new ArrayList<>();
    for (Toolkit client : List.of(toolkit, otherToolkit)) {
      results.add(
          List.of(
              client.lists().pop("q", OLDEST, ZERO, call).join(),
              client.lists().push("q", parseJson("1"), call).join(),
              client.locks().acquire("l", LONG_DURATION, ZERO, call).join().orElseThrow(),
              client.serials().take("s", 5, call).join()));
    }
    assertThat(results.get(1)).isEqualTo(results.get(0));
    assertThatThrownBy(() -> toolkit.lists().push("q", parseJson("2"), call).join())
        .hasMessageContaining("different request");
    assertThat(readListItems("q")).containsExactly(parseJson("1"));
    assertThat(toolkit.serials().take("s", 2).join()).isEqualTo(new Serials.SerialRange(6, 7));
  }

  @Test
  void retryOfEmptyPopReturnsImmediately() {
    Call call = Call.withKey("k");
    assertThat(toolkit.lists().pop("q", OLDEST, ZERO, call).join()).isEmpty();
    assertThat(toolkit.lists().pop("q", OLDEST, Toolkit.MAX_WAIT, call))
        .succeedsWithin(LONG_DURATION)
        .isEqualTo(Optional.empty());
  }

  @Test
  void namesFeaturesAndNamespacesAreIsolated() {
    Set<String> names =
        Set.of("a", "A", "}", "{}", "{a}", "a}:list:a", ":", "*", "../a", "a b", "话题", "format");
    try (Toolkit otherNamespaceToolkit = Toolkit.open(getRedis(), SharedServers.newNamespace())) {
      for (Toolkit client : List.of(toolkit, otherNamespaceToolkit)) {
        for (String name : names) {
          assertThat(client.cache().get(name).join()).isEmpty();
          client.cache().put(name, Value.of(name), null).join();
          assertThat(client.lists().push(name, Value.of(name)).join()).isEqualTo(1);
          assertThat(client.locks().acquire(name, LONG_DURATION, ZERO).join()).isPresent();
          assertThat(client.serials().take(name, 1).join().first()).isEqualTo(1);
        }
      }
    }
    for (String name : names) {
      assertThat(toolkit.cache().get(name).join()).contains(Value.of(name));
      assertThat(toolkit.lists().pop(name, OLDEST, ZERO).join()).contains(Value.of(name));
    }
  }
}
