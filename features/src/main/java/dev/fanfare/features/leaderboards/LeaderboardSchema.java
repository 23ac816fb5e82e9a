package dev.fanfare.features.leaderboards;

import dev.fanfare.events.Score;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import java.util.Arrays;
import java.util.List;

/** The Redis key families of leaderboards. Each shard has the entries of its own users. */
public final class LeaderboardSchema {
  /** Per shard: the {@link LeaderboardId#toMember} of each leaderboard. Scores are 0. */
  public static final Table<Long> NAMES = Table.sortedSet("leaderboards");

  /** Per leaderboard name: maps each user to the event time of their latest value. */
  public static final Table<Long> LATEST_TIMES =
      Table.hash("score-times", Codec.COMPACT_LONG).withCaching();

  private static final List<Table<Long>> SCORES_BY_KEEP =
      Arrays.stream(Score.Keep.values())
          .map(keep -> Table.sortedSet("scores-" + keep).withCaching())
          .toList();

  private LeaderboardSchema() {}

  /** Returns the table that has, per leaderboard name, its users by {@link #toScore}. */
  public static Table<Long> getScores(Score.Keep keep) {
    return SCORES_BY_KEEP.get(keep.ordinal());
  }

  /** Returns the stored score of {@code value}. The highest score is the best for every keep. */
  public static long toScore(Score.Keep keep, long value) {
    return keep == Score.Keep.MIN ? -value : value;
  }

  /** Returns the value of a stored {@code score}. */
  static long toValue(Score.Keep keep, long score) {
    return toScore(keep, score);
  }
}
