package dev.fanfare.processor.repair;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.Unusable;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Excludes the commands that conflict with one that reads or changes a namespace. Each holder
 * renews the TTL of its entry in Redis, so the lock of a killed command expires.
 */
public final class RepairLock implements AutoCloseable {
  private static final Duration TTL = Duration.ofSeconds(8);
  private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final LuaScript SCRIPT = new LuaScript(RepairLock.class, "repair-lock.lua");

  /** What a command does to the log. */
  public enum LockMode {
    /** Reads it from the start, possibly into a temporary generation. */
    READ,
    /** Also replaces the manifest, or requires that it does not change. */
    CHANGE,
    /** Also deletes records and generations. */
    DELETE;

    boolean conflictsWith(LockMode other) {
      return this == DELETE || other == DELETE || (this == CHANGE && other == CHANGE);
    }
  }

  private final NamespaceStore store;
  private final LockMode mode;
  private final String holder;
  private boolean released;

  private RepairLock(NamespaceStore store, String command, LockMode mode) {
    this.mode = mode;
    this.store = store;
    holder =
        "`fanfare %s` (process %d, started at %s)"
            .formatted(command, ProcessHandle.current().pid(), Instant.now());
  }

  /** Returns the Redis key of the lock of {@code namespace}. */
  static String formatKey(Namespace namespace) {
    return namespace + ":repair-lock";
  }

  /** Acquires the lock in the mode {@link LockMode#CHANGE}. */
  public static RepairLock acquire(NamespaceStore store, String command)
      throws InterruptedException {
    return acquire(store, command, LockMode.CHANGE);
  }

  /**
   * Acquires the lock for {@code command}. Waits as long as a killed holder's lock can last, then
   * throws {@link Unusable}.
   */
  public static RepairLock acquire(NamespaceStore store, String command, LockMode mode)
      throws InterruptedException {
    RepairLock lock = new RepairLock(store, command, mode);
    long deadlineNanos = System.nanoTime() + TTL.plus(RENEWAL_INTERVAL).toNanos();
    while (!lock.setTtl(TTL).join().equals(lock.holder)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        lock.checkHeld();
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
    lock.scheduleRenewal();
    return lock;
  }

  /**
   * Throws {@link Unusable} if another command has the lock, as after a pause longer than the TTL.
   */
  public void checkHeld() {
    String currentHolder = setTtl(TTL).join();
    if (!currentHolder.equals(holder)) {
      throw new Unusable(
          "%s is using the namespace %s; run this command again when it has finished"
              .formatted(currentHolder, store.getNamespace()));
    }
  }

  private void scheduleRenewal() {
    CompletableFuture.delayedExecutor(
            RENEWAL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(this::renewTtl);
  }

  private synchronized void renewTtl() {
    if (!released) {
      scheduleRenewal();
      var unused = setTtl(TTL);
    }
  }

  /**
   * Takes or renews the lock unless another command has it, and returns the holder. Zero releases
   * it.
   */
  private CompletableFuture<String> setTtl(Duration ttl) {
    byte[][] keys = {Codec.TEXT.encode(formatKey(store.getNamespace()))};
    byte[][] arguments =
        Stream.concat(
                Stream.of(holder, Long.toString(ttl.toMillis()), mode.name()),
                Stream.of(LockMode.values()).filter(mode::conflictsWith).map(LockMode::name))
            .map(Codec.TEXT::encode)
            .toArray(byte[][]::new);
    CompletableFuture<byte[]> reply =
        SCRIPT.execute(store.getConnection(), ScriptOutputType.VALUE, keys, arguments);
    return reply.thenApply(Codec.TEXT::decode);
  }

  @Override
  public void close() {
    synchronized (this) {
      released = true;
    }
    // If Redis is unavailable, the TTL releases the lock.
    setTtl(Duration.ZERO).exceptionally(failure -> holder).join();
  }
}
