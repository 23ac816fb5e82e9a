package dev.fanfare.client.leaderboards;

import org.jspecify.annotations.Nullable;

/**
 * Selects a part of a leaderboard.
 *
 * @param around centers the first page on this user; fetching fails with {@code not_found} if they
 *     are not ranked
 * @param followedBy ranks only this user and their followees
 */
public record LeaderboardScope(@Nullable String around, @Nullable String followedBy) {
  public static final LeaderboardScope ALL = new LeaderboardScope(null, null);

  public LeaderboardScope withAround(String user) {
    return new LeaderboardScope(user, followedBy);
  }

  public LeaderboardScope withFollowedBy(String user) {
    return new LeaderboardScope(around, user);
  }
}
