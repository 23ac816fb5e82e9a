package dev.fanfare.toolkit;

import static dev.fanfare.toolkit.Lists.From.OLDEST;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Unusable;
import dev.fanfare.redis.Redis;
import dev.fanfare.testkit.servers.FaultInjectingProxy;
import dev.fanfare.testkit.servers.RedisProcess;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StandaloneToolkitTest extends ToolkitContract {
  private static RedisProcess server;
  private static FaultInjectingProxy proxy;
  private static Redis redis;

  @BeforeAll
  static void startServer() {
    server = RedisProcess.start();
    proxy = FaultInjectingProxy.start(server.getUri());
    redis = Redis.connect(proxy.getUri());
  }

  @AfterAll
  static void stopServer() {
    redis.close();
    proxy.close();
    server.close();
  }

  @Override
  Redis getRedis() {
    return redis;
  }

  private <T> T callWithDroppedReply(Supplier<T> call) {
    int disconnectCount = proxy.getDroppedReplyCount();
    proxy.dropReplyTo("target");
    T result = call.get();
    assertThat(proxy.getDroppedReplyCount()).isEqualTo(disconnectCount + 1);
    return result;
  }

  @Test
  void disconnectBeforeReplyDoesNotDuplicateWrite() {
    // Load the scripts first. Otherwise the dropped reply would be a NOSCRIPT error.
    toolkit.lists().push("warm", parseJson("0")).join();
    toolkit.lists().pop("warm", OLDEST, ZERO).join();
    toolkit.serials().take("warm", 1).join();
    toolkit
        .locks()
        .release("warm", toolkit.locks().acquire("warm", LONG_DURATION, ZERO).join().get().token())
        .join();

    assertThat(callWithDroppedReply(() -> toolkit.lists().push("target", parseJson("1")).join()))
        .isEqualTo(1);
    assertThat(toolkit.lists().push("target", parseJson("2")).join()).isEqualTo(2);
    assertThat(callWithDroppedReply(() -> toolkit.lists().pop("target", OLDEST, ZERO).join()))
        .contains(parseJson("1"));
    assertThat(readListItems("target")).containsExactly(parseJson("2"));
    assertThat(callWithDroppedReply(() -> toolkit.serials().take("target", 10).join()))
        .isEqualTo(new Serials.SerialRange(1, 10));
    Locks.Lease lease =
        callWithDroppedReply(() -> toolkit.locks().acquire("target", LONG_DURATION, ZERO).join())
            .orElseThrow();
    assertThat(callWithDroppedReply(() -> toolkit.locks().release("target", lease.token()).join()))
        .isTrue();
  }

  @Test
  void keyLayoutIsStableAndIdempotencyRecordsAreBounded() {
    toolkit.cache().put("a", parseJson("{'n':1}"), null).join();
    toolkit.locks().acquire("a", LONG_DURATION, ZERO).join();
    toolkit.serials().take("a", 1).join();
    for (int i = 0; i < 100; i++) {
      toolkit.lists().push("a", parseJson("1")).join();
    }
    toolkit.lists().pop("a", OLDEST, ZERO).join();
    var keys =
        server.execute("KEYS", namespace + ":*").replace(namespace + ":kit:", "").lines().toList();
    assertThat(keys).filteredOn(key -> key.startsWith("{97}:receipt:")).hasSizeBetween(1, 3);
    assertThat(keys)
        .filteredOn(key -> !key.startsWith("{97}:receipt:"))
        .containsExactlyInAnyOrder(
            "format",
            "{97}:cache:a",
            "{97}:lock:a",
            "{97}:fence:",
            "{97}:serial:a",
            "{97}:list:a",
            "{97}:popped:a");
    assertThat(server.execute("GET", namespace + ":kit:{97}:cache:a")).isEqualTo("{\"n\"\t:1\n}");
  }

  @Test
  void newerStoredFormatIsRejected() {
    toolkit.cache().get("a").join();
    server.execute("SET", namespace + ":kit:format", "2");
    assertThatThrownBy(() -> Toolkit.open(redis, namespace))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining("format 2");
  }

  @Test
  void fenceIncreasesAfterDataLossOrClockRegression() {
    long previousFence =
        toolkit.locks().acquire("a", LONG_DURATION, ZERO).join().orElseThrow().fence();
    server.execute("FLUSHALL");
    assertThat(toolkit.locks().acquire("a", LONG_DURATION, ZERO).join().orElseThrow().fence())
        .isGreaterThan(previousFence);
    server.execute("FLUSHALL");
    server.execute("SET", namespace + ":kit:{97}:fence:", "5000000000000001");
    assertThat(toolkit.locks().acquire("a", LONG_DURATION, ZERO).join().orElseThrow().fence())
        .isEqualTo(5000000000000002L);
  }

  @Test
  void serialsAreExactBeyondDoublePrecision() {
    server.execute("SET", namespace + ":kit:{97}:serial:a", "9007199254740991");
    assertThat(toolkit.serials().take("a", 2).join().last()).isEqualTo(9007199254740993L);
  }

  @Test
  void outOfMemoryRedisRejectsPushesButAllowsPops() {
    toolkit.lists().push("q", parseJson("1")).join();
    String token = toolkit.locks().acquire("l", LONG_DURATION, ZERO).join().orElseThrow().token();
    server.execute("CONFIG", "SET", "maxmemory", "1");
    try {
      assertThatThrownBy(() -> toolkit.lists().push("q", parseJson("2")).join())
          .hasMessageContaining("OOM");
      assertThatThrownBy(
              () ->
                  toolkit
                      .sessions()
                      .create(parseJson("{}"), LONG_DURATION, Call.withKey("k"))
                      .join())
          .hasMessageContaining("OOM");
      assertThat(toolkit.lists().pop("q", OLDEST, ZERO).join()).contains(parseJson("1"));
      assertThat(toolkit.lists().pop("q", OLDEST, ZERO).join()).isEmpty();
      assertThat(toolkit.locks().release("l", token).join()).isTrue();
    } finally {
      server.execute("CONFIG", "SET", "maxmemory", "0");
    }
  }
}
