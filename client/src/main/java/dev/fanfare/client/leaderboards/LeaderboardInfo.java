package dev.fanfare.client.leaderboards;

import dev.fanfare.events.Score;

/** A leaderboard and its number of {@code users}. */
public record LeaderboardInfo(String leaderboard, Score.Keep keep, long users) {}
