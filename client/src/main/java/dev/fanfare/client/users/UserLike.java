package dev.fanfare.client.users;

import java.time.Instant;

/** A user's current like. */
public record UserLike(String post, Instant time) {}
