package dev.fanfare.features.posts;

import dev.fanfare.events.ScoreFormula;
import dev.fanfare.events.Settings;
import dev.fanfare.redis.LuaScript;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MergedSource;
import dev.fanfare.store.read.PackedReply;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import io.lettuce.core.ScriptOutputType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One shard's part of a ranking that is restricted to a hashtag or a time range. Each Redis call is
 * bounded.
 */
final class FilteredRankingSource implements SortedSource {
  private static final LuaScript FILTER_SCRIPT =
      new LuaScript(
          FilteredRankingSource.class,
          "/dev/fanfare/store/read/position.lua",
          "filter-ranking.lua");

  /** A position above every score. */
  private static final ScoredMember START = new ScoredMember(1L << 53, "");

  private final GenerationReader reader;
  private final PostSortOrder sort;
  private final RankingFilter filter;
  private final byte[][] keys;

  private FilteredRankingSource(
      GenerationReader reader, ShardKeys shardKeys, PostSortOrder sort, RankingFilter filter) {
    this.reader = reader;
    this.sort = sort;
    this.filter = filter;
    boolean byTag = filter.tag() != null;
    String entityId = Objects.requireNonNullElse(filter.tag(), filter.getRankingEntityId());
    TimeIndexes.TierIndex tiers =
        sort == PostSortOrder.LIKES ? TimeIndexes.LIKE_TIERS : TimeIndexes.VOTE_TIERS;
    keys =
        new byte[][] {
          shardKeys.getKey(sort.getTable(), filter.getRankingEntityId()),
          shardKeys.getKey(byTag ? TimeIndexes.TAG_POSTS : PostSortOrder.NEW.getTable(), entityId),
          shardKeys.getKey(tiers.getTable(byTag), entityId),
          // No hashtag is empty, so without one this key does not exist.
          shardKeys.getKey(TimeIndexes.UNTIERED_TAG_POSTS, byTag ? entityId : KeyFamily.SHARD),
          shardKeys.getKey(PostSortOrder.TOP.getTable(), filter.getRankingEntityId())
        };
  }

  /** Opens the posts of all shards that match {@code filter}, in {@code sort} order. */
  static SortedSource open(GenerationReader reader, PostSortOrder sort, RankingFilter filter) {
    if (filter.selectsStoredRanking()) {
      return reader.mergeByScore(sort.getTable(), filter.getRankingEntityId());
    }
    return new MergedSource(
        IntStream.range(0, reader.getShardCount())
            .mapToObj(
                shard ->
                    new FilteredRankingSource(reader, reader.getShardKeys(shard), sort, filter))
            .toList(),
        ScoredMember.HIGHEST_FIRST);
  }

  @Override
  public CompletableFuture<List<ScoredMember>> fetchAfter(
      @Nullable ScoredMember position, int count) {
    return fetchRemaining(position == null ? START : position, count, new ArrayList<>());
  }

  private CompletableFuture<List<ScoredMember>> fetchRemaining(
      ScoredMember position, int count, List<ScoredMember> result) {
    CompletableFuture<byte[]> packed =
        FILTER_SCRIPT.execute(
            reader.getConnection(),
            ScriptOutputType.VALUE,
            keys,
            encodeArguments(position, Math.min(count - result.size(), MAX_CHUNK_SIZE)));
    return packed.thenCompose(
        bytes -> {
          PackedReply reply = new PackedReply(bytes);
          List<ScoredMember> endPosition = reply.readScoredLine();
          result.addAll(
              ScoredMember.selectAfter(reply.readScoredLine(), position, count - result.size()));
          return result.size() == count || endPosition.isEmpty()
              ? CompletableFuture.completedFuture(result)
              : fetchRemaining(endPosition.get(0), count, result);
        });
  }

  private byte[][] encodeArguments(ScoredMember position, int count) {
    Settings settings = reader.getSettings();
    ScoreFormula formula = sort == PostSortOrder.SCORE ? settings.getScoreFormula() : null;
    return new byte[][] {
      Codec.TEXT.encode(
          switch (sort) {
            case SCORE -> "score";
            case NEW -> "time";
            case TOP, LIKES -> "count";
          }),
      Codec.LONG.encode(toBoundedMillis(filter.since(), -TimeIndexes.TIME_BOUND_MILLIS)),
      Codec.LONG.encode(toBoundedMillis(filter.until(), TimeIndexes.TIME_BOUND_MILLIS) - 1),
      Codec.LONG.encode((long) count),
      Codec.LONG.encode(position.score()),
      Codec.TEXT.encode(position.member()),
      Codec.LONG.encode(formula == ScoreFormula.LINEAR ? settings.getVotePoints() : 0L),
      Codec.LONG.encode(formula == ScoreFormula.LOG ? ScoreFormula.POINTS_PER_POWER_OF_TEN : 0L)
    };
  }

  private static long toBoundedMillis(@Nullable Instant time, long defaultMillis) {
    return time == null
        ? defaultMillis
        : Math.min(time.toEpochMilli(), TimeIndexes.TIME_BOUND_MILLIS);
  }
}
