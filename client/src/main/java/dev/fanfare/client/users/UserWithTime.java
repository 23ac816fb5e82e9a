package dev.fanfare.client.users;

import java.time.Instant;

/** A user and the time of their like, follow, block or mute. */
public record UserWithTime(String user, Instant time) {}
