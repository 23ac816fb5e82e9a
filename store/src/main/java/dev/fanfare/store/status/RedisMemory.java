package dev.fanfare.store.status;

import dev.fanfare.redis.Futures;
import dev.fanfare.redis.RedisConnection;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The memory of Redis's primaries, for all namespaces.
 *
 * @param usedBytes the sum of {@code used_memory}
 * @param maxBytes the sum of {@code maxmemory}; 0 if no primary has a limit
 * @param maxUtilization the highest ratio of the two among the primaries that have a limit
 */
public record RedisMemory(long usedBytes, long maxBytes, double maxUtilization) {
  public static CompletableFuture<RedisMemory> fetch(RedisConnection<byte[], byte[]> connection) {
    // Listing a cluster's primaries may open connections, which blocks.
    return CompletableFuture.supplyAsync(connection::listPrimaries)
        .thenCompose(
            primaries -> Futures.invokeAll(primaries.size(), i -> primaries.get(i).info("memory")))
        .thenApply(
            infos ->
                infos.stream().map(RedisMemory::parseInfo).reduce(RedisMemory::plus).orElseThrow());
  }

  private static RedisMemory parseInfo(String info) {
    long usedBytes = parseField(info, "used_memory");
    long maxBytes = parseField(info, "maxmemory");
    return new RedisMemory(usedBytes, maxBytes, maxBytes == 0 ? 0 : (double) usedBytes / maxBytes);
  }

  private static long parseField(String info, String name) {
    Matcher field = Pattern.compile("(?m)^" + name + ":(\\d+)").matcher(info);
    return field.find() ? Long.parseLong(field.group(1)) : 0;
  }

  private RedisMemory plus(RedisMemory other) {
    return new RedisMemory(
        usedBytes + other.usedBytes,
        maxBytes + other.maxBytes,
        Math.max(maxUtilization, other.maxUtilization));
  }
}
