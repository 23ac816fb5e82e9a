package dev.fanfare.client.lotteries;

/** A draw without its winners. */
public record DrawInfo(String id, String seed, long entrants, long winnerCount) {}
