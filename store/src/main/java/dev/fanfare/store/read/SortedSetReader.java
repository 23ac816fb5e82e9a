package dev.fanfare.store.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.LuaScript;
import dev.fanfare.redis.RedisConnection;
import dev.fanfare.store.schema.Codec;
import io.lettuce.core.Limit;
import io.lettuce.core.Range;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.ScriptOutputType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one Redis sorted set, highest score first. Seeking to a position needs no scan. */
public final class SortedSetReader implements SortedSource {
  private static final LuaScript RANGE_AFTER_SCRIPT =
      new LuaScript(SortedSetReader.class, "position.lua", "range-after.lua");

  private final RedisConnection<byte[], byte[]> redis;
  private final byte[] key;

  SortedSetReader(RedisConnection<byte[], byte[]> redis, byte[] key) {
    this.redis = redis;
    this.key = key;
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    if (position != null) {
      return runRangeScript(position, count)
          .thenApply(reply -> parseMembers((List<?>) reply.get(1)));
    }
    return fetchRange(0, count);
  }

  /** Fetches up to {@code count} members, at least 1, from the index {@code start}. */
  public CompletableFuture<List<ScoredMember>> fetchRange(long start, int count) {
    return redis
        .getCommands()
        .zrevrangeWithScores(key, start, start + count - 1)
        .toCompletableFuture()
        .thenApply(members -> members.stream().map(SortedSetReader::toScoredMember).toList());
  }

  /** Counts the members at or before {@code position}. */
  public CompletableFuture<Long> countThrough(ScoredMember position) {
    return runRangeScript(position, 0).thenApply(reply -> (Long) reply.get(0));
  }

  private CompletableFuture<List<Object>> runRangeScript(ScoredMember position, int count) {
    byte[][] arguments = {
      Codec.LONG.encode(position.score()),
      position.member().getBytes(UTF_8),
      Codec.LONG.encode((long) count)
    };
    return RANGE_AFTER_SCRIPT.execute(redis, ScriptOutputType.MULTI, new byte[][] {key}, arguments);
  }

  /** Returns a source ordered by member. All scores in the set must be 0. */
  public SortedSource orderByMember() {
    return (position, count) -> {
      Range<byte[]> range = Range.unbounded();
      if (position != null) {
        range = range.gt(position.member().getBytes(UTF_8));
      }
      return redis
          .getCommands()
          .zrangebylex(key, range, Limit.from(count))
          .toCompletableFuture()
          .thenApply(
              names ->
                  names.stream()
                      .map(name -> new ScoredMember(0, new String(name, UTF_8)))
                      .toList());
    };
  }

  public CompletableFuture<Long> countMembers() {
    return redis.getCommands().zcard(key).toCompletableFuture();
  }

  /**
   * Fetches the first {@code count} members whose score exceeds {@code score}, lowest score first.
   */
  public CompletableFuture<List<ScoredMember>> fetchAscending(long score, int count) {
    return redis
        .getCommands()
        .zrangebyscoreWithScores(key, Range.<Long>unbounded().gt(score), Limit.from(count))
        .toCompletableFuture()
        .thenApply(members -> members.stream().map(SortedSetReader::toScoredMember).toList());
  }

  public CompletableFuture<Page.WithTotal> fetchPage(PageRequest pageRequest) {
    return pageRequest.fetchPage(this).thenCombine(countMembers(), Page.WithTotal::new);
  }

  public CompletableFuture<Boolean> contains(String name) {
    return fetchNullableScores(List.of(name)).thenApply(scores -> scores.get(0) != null);
  }

  /**
   * Returns the {@code entries} that are in this set if {@code keepMembers} is true, or those that
   * are not if it is false.
   */
  public CompletableFuture<List<ScoredMember>> filterByMembership(
      List<ScoredMember> entries, boolean keepMembers) {
    return containsEach(ScoredMember.toMembers(entries))
        .thenApply(
            isMember ->
                IntStream.range(0, isMember.size())
                    .filter(i -> isMember.get(i) == keepMembers)
                    .mapToObj(entries::get)
                    .toList());
  }

  public CompletableFuture<List<Boolean>> containsEach(List<String> names) {
    return fetchNullableScores(names)
        .thenApply(scores -> scores.stream().map(Objects::nonNull).toList());
  }

  /** Fetches the score of each of {@code members}, with 0 for one that is not in the set. */
  public CompletableFuture<long[]> fetchScores(List<String> names) {
    return fetchNullableScores(names)
        .thenApply(
            scores -> scores.stream().mapToLong(s -> s == null ? 0 : s.longValue()).toArray());
  }

  /** Fetches the entries of those {@code names} that are in the set. */
  public CompletableFuture<List<ScoredMember>> fetchEntries(List<String> names) {
    return fetchNullableScores(names)
        .thenApply(
            scores -> {
              List<ScoredMember> entries = new ArrayList<>();
              for (int i = 0; i < scores.size(); i++) {
                Double score = scores.get(i);
                if (score != null) {
                  entries.add(new ScoredMember(score.longValue(), names.get(i)));
                }
              }
              return entries;
            });
  }

  /** Counts the members whose score exceeds {@code score}. */
  public CompletableFuture<Long> countHigher(long score) {
    return redis.getCommands().zcount(key, Range.<Long>unbounded().gt(score)).toCompletableFuture();
  }

  private CompletableFuture<List<@Nullable Double>> fetchNullableScores(List<String> names) {
    return names.isEmpty()
        ? completedFuture(List.of())
        : redis
            .getCommands()
            .zmscore(key, GenerationReader.encodeUtf8(names))
            .toCompletableFuture();
  }

  private static ScoredMember toScoredMember(ScoredValue<byte[]> member) {
    return new ScoredMember((long) member.getScore(), new String(member.getValue(), UTF_8));
  }

  private static List<ScoredMember> parseMembers(List<?> memberScorePairs) {
    List<ScoredMember> entries = new ArrayList<>(memberScorePairs.size() / 2);
    for (int i = 0; i < memberScorePairs.size(); i += 2) {
      String name = new String((byte[]) memberScorePairs.get(i), UTF_8);
      entries.add(new ScoredMember(Codec.SCORE.decode((byte[]) memberScorePairs.get(i + 1)), name));
    }
    return entries;
  }

  /** Returns true if {@code other} reads the same key. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SortedSetReader reader && Arrays.equals(key, reader.key);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(key);
  }
}
