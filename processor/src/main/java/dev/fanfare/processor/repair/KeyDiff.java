package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Refusal;
import dev.fanfare.redis.Futures;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.Table;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares one hash or sorted set between two generations. Values are compared as text. */
record KeyDiff(
    RedisConnection<byte[], byte[]> redis, KeyFamily family, int shard, String entityId) {
  private static final ScanArgs SCAN_ARGS = ScanArgs.Builder.limit(500);
  static final String WRONG_TYPE = "a key of another type";

  /**
   * Passes {@code mismatchHandler} a probe for each member in {@code scanned} whose value in {@code
   * other} differs.
   */
  CompletableFuture<Void> findMismatches(
      Generation scanned, Generation other, Consumer<ValueProbe> mismatchHandler) {
    if (family instanceof PackedTable<?> table) {
      return new PackedBucketDiff(redis, table, shard, entityId)
          .findMismatches(scanned, other, mismatchHandler);
    }
    if (family instanceof AppendOnlyString strings) {
      return new StringDiff(redis, strings, shard, entityId)
          .findMismatch(scanned, other, mismatchHandler);
    }
    return findMismatches(scanned, other, ScanCursor.INITIAL, mismatchHandler);
  }

  private CompletableFuture<Void> findMismatches(
      Generation scanned,
      Generation other,
      ScanCursor cursor,
      Consumer<ValueProbe> mismatchHandler) {
    Map<String, String> page = new LinkedHashMap<>();
    return scanPage(scanned, cursor, page)
        .thenCompose(
            next -> {
              List<String> members = List.copyOf(page.keySet());
              return readValues(other, members)
                  .thenCompose(
                      values -> {
                        for (int i = 0; i < members.size(); i++) {
                          if (!values.get(i).equals(page.get(members.get(i)))) {
                            mismatchHandler.accept(createProbe(members.get(i)));
                          }
                        }
                        return next.isFinished()
                            ? CompletableFuture.completedFuture(null)
                            : findMismatches(scanned, other, next, mismatchHandler);
                      });
            });
  }

  private ValueProbe createProbe(String member) {
    String entitySuffix = entityId.isEmpty() ? "" : " of " + Refusal.quote(entityId);
    return new ValueProbe(
        "%s%s, %s (shard %d)".formatted(family.name(), entitySuffix, Refusal.quote(member), shard),
        generation -> readValues(generation, List.of(member)).thenApply(values -> values.get(0)));
  }

  private CompletableFuture<ScanCursor> scanPage(
      Generation generation, ScanCursor cursor, Map<String, String> page) {
    CompletionStage<ScanCursor> next =
        isSorted()
            ? redis
                .getCommands()
                .zscan(buildKey(generation), cursor, SCAN_ARGS)
                .thenApply(
                    reply -> {
                      reply
                          .getValues()
                          .forEach(
                              it ->
                                  page.put(
                                      Codec.TEXT.decode(it.getValue()),
                                      formatScore(it.getScore())));
                      return reply;
                    })
            : redis
                .getCommands()
                .hscan(buildKey(generation), cursor, SCAN_ARGS)
                .thenApply(
                    reply -> {
                      reply
                          .getMap()
                          .forEach(
                              (member, value) ->
                                  page.put(Codec.TEXT.decode(member), formatValue(value)));
                      return reply;
                    });
    // A key of the wrong type is reported by the scan of the other generation.
    return recoverFromWrongType(next, ScanCursor.FINISHED);
  }

  private CompletableFuture<List<String>> readValues(Generation generation, List<String> members) {
    if (members.isEmpty()) {
      return CompletableFuture.completedFuture(List.of());
    }
    byte[][] encoded = members.stream().map(Codec.TEXT::encode).toArray(byte[][]::new);
    CompletionStage<List<String>> values =
        isSorted()
            ? redis
                .getCommands()
                .zmscore(buildKey(generation), encoded)
                .thenApply(scores -> scores.stream().map(KeyDiff::formatScore).toList())
            : redis
                .getCommands()
                .hmget(buildKey(generation), encoded)
                .thenApply(
                    fields ->
                        fields.stream()
                            .map(field -> formatValue(field.getValueOrElse(null)))
                            .toList());
    return recoverFromWrongType(values, Collections.nCopies(members.size(), WRONG_TYPE));
  }

  static <T> CompletableFuture<T> recoverFromWrongType(CompletionStage<T> reply, T defaultValue) {
    return reply
        .toCompletableFuture()
        .exceptionallyCompose(
            failure ->
                String.valueOf(Futures.unwrapCause(failure).getMessage()).startsWith("WRONGTYPE")
                    ? CompletableFuture.completedFuture(defaultValue)
                    : CompletableFuture.failedFuture(failure));
  }

  private boolean isSorted() {
    return !(family instanceof Table<?> table) || table.isSorted();
  }

  private byte[] buildKey(Generation generation) {
    return new ShardKeys(generation, shard).getKey(family, entityId);
  }

  /** Distinct bytes have distinct descriptions, so comparing those compares the bytes. */
  private String formatValue(byte @Nullable [] bytes) {
    return bytes != null && family instanceof Table<?> table
        ? table.getCodec().describe(bytes)
        : ValueProbe.ABSENT;
  }

  private static String formatScore(@Nullable Double score) {
    return score == null
        ? ValueProbe.ABSENT
        : score == Math.rint(score) ? Long.toString(score.longValue()) : score.toString();
  }
}
