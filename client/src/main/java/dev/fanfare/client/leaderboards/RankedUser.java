package dev.fanfare.client.leaderboards;

/** A user on a leaderboard. Equal values share a rank: 1, 2, 2, 4. */
public record RankedUser(long rank, String user, long value) {}
