package dev.fanfare.client.users;

import java.time.Instant;

/** A user's current vote, whose {@code value} is 1 or -1. */
public record UserVote(String post, int value, Instant time) {}
