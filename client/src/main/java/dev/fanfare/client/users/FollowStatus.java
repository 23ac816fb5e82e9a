package dev.fanfare.client.users;

/** Whether a user follows another one, and is followed by them. */
public record FollowStatus(boolean following, boolean followedBy) {}
