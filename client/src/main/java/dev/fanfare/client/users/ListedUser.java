package dev.fanfare.client.users;

/** An item of a list of users. */
public record ListedUser(String user) {}
