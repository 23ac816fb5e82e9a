package dev.fanfare.client.users;

/** A user's counts. {@code karma} is the sum of the votes of their live posts. */
public record UserCounts(String user, long followers, long following, long posts, long karma) {}
