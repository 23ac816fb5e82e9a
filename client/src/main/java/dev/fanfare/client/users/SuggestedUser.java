package dev.fanfare.client.users;

/** A user who is followed by {@code mutual} of the requested user's followees. */
public record SuggestedUser(String user, long mutual) {}
