package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.redis.Redis;
import dev.fanfare.redis.RedisUnreachableException;
import dev.fanfare.testkit.servers.RedisSentinel;
import io.lettuce.core.codec.StringCodec;
import org.junit.jupiter.api.Test;

class SentinelPasswordTest {
  @Test
  void sentinelTakesTheNodePasswordOrItsOwn() {
    try (RedisSentinel sentinel = RedisSentinel.start()) {
      String uri = sentinel.getUri().replace("://", "://:shared@");
      // The default user has no password, so the nodes accept any.
      assertConnects(uri);
      sentinel.execute("ACL", "SETUSER", "watcher", "on", ">a+b&c", "+@all", "&*");
      sentinel.execute("ACL", "SETUSER", "default", "resetpass", ">shared");
      assertConnects(uri);
      assertConnects(sentinel.getUri().replace("#", "?sentinelPassword=shared#"));
      assertConnects(
          sentinel.getUri().replace("#", "?sentinelUsername=watcher&sentinelPassword=a+b%26c#"));
      assertThatThrownBy(() -> Redis.connect(uri.replace("#", "?sentinelPassword=mistyped#")))
          .isInstanceOf(RedisUnreachableException.class)
          .hasMessageContaining("WRONGPASS")
          .hasMessageNotContainingAny("mistyped", "shared");
    }
  }

  private static void assertConnects(String uri) {
    try (Redis redis = Redis.connect(uri);
        var connection = redis.openConnection(StringCodec.UTF8)) {
      assertThat(connection.getCommands().set("key", "value").toCompletableFuture().join())
          .isEqualTo("OK");
    }
  }
}
