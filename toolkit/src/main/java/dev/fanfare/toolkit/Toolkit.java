package dev.fanfare.toolkit;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.StoredFormat;
import dev.fanfare.redis.Redis;
import dev.fanfare.redis.RedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The cache, sessions, locks, lists and serials of one namespace. It is thread-safe.
 *
 * <p>An invalid argument throws {@link Declined} synchronously. Futures complete on the Redis
 * client's threads, so callbacks must not block. A call that times out may still have taken effect;
 * retry it with the same {@link Call#withKey idempotency key}.
 */
public final class Toolkit implements AutoCloseable {
  public static final Duration MAX_TTL = Duration.ofDays(3650);
  public static final Duration MAX_WAIT = Duration.ofMinutes(5);

  /** The size limit of a response that contains multiple values. */
  static final int MAX_RESPONSE_BYTES = 4 * Value.MAX_BYTES;

  private final RedisConnection<byte[], byte[]> connection;
  private final RedisConnection<byte[], byte[]> blockingConnection;
  private final ScheduledThreadPoolExecutor timer;
  private final IdempotencyStore idempotencyStore;
  private final Cache cache;
  private final Sessions sessions;
  private final Locks locks;
  private final Lists lists;
  private final Serials serials;

  /**
   * Connects, blocking until the stored format version is checked. The caller closes {@code redis}.
   */
  public static Toolkit open(Redis redis, Namespace namespace) {
    ToolkitKeys keys = new ToolkitKeys(namespace);
    RedisConnection<byte[], byte[]> connection = redis.openConnection(ByteArrayCodec.INSTANCE);
    try {
      checkFormat(new RetryingConnection(connection), keys.getFormatKey());
      return new Toolkit(redis, connection, keys);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void checkFormat(RetryingConnection retryingConnection, byte[] key) {
    byte[] stored = retryingConnection.sendCommand(redis -> redis.get(key)).join();
    if (stored == null) {
      // Not awaited, so that the toolkit can open and serve reads when Redis is out of memory.
      var unused =
          retryingConnection.sendCommand(
              redis ->
                  redis.setnx(
                      key, RetryingConnection.encodeUtf8(StoredFormat.TOOLKIT.getVersion())));
    } else {
      StoredFormat.TOOLKIT.checkVersion(
          Integer.parseInt(RetryingConnection.decodeUtf8(stored)),
          "Redis's " + RetryingConnection.decodeUtf8(key));
    }
  }

  private Toolkit(Redis redis, RedisConnection<byte[], byte[]> connection, ToolkitKeys keys) {
    this.connection = connection;
    blockingConnection = redis.openConnection(ByteArrayCodec.INSTANCE);
    timer =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "fanfare-toolkit");
              thread.setDaemon(true);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    RetryingConnection retryingConnection = new RetryingConnection(connection);
    idempotencyStore = new IdempotencyStore(retryingConnection, keys);
    cache = new Cache(retryingConnection, keys);
    sessions = new Sessions(retryingConnection, keys, idempotencyStore);
    locks = new Locks(retryingConnection, keys, idempotencyStore, timer);
    lists = new Lists(retryingConnection, keys, idempotencyStore, timer);
    serials =
        new Serials(
            keys,
            idempotencyStore,
            new ReplicationBarrier(
                new RetryingConnection(blockingConnection), keys, !redis.isCluster()));
  }

  public Cache cache() {
    return cache;
  }

  public Sessions sessions() {
    return sessions;
  }

  public Locks locks() {
    return locks;
  }

  public Lists lists() {
    return lists;
  }

  public Serials serials() {
    return serials;
  }

  /** Cancels waiting calls, waits up to 2 seconds for in-flight calls, and disconnects. */
  @Override
  public void close() {
    timer.shutdownNow();
    locks.close();
    lists.close();
    idempotencyStore.awaitInFlightCalls(Duration.ofSeconds(2));
    blockingConnection.close();
    connection.close();
  }
}
