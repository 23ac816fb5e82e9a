package dev.fanfare.client.lotteries;

import org.jspecify.annotations.Nullable;

/** A winner of a draw. {@code user} is null if they were erased. */
public record DrawWinner(long rank, @Nullable String user) {}
