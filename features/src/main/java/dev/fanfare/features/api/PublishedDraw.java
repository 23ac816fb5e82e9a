package dev.fanfare.features.api;

import java.util.function.ToIntFunction;

/**
 * The result that a draw had before events were removed.
 *
 * @param winnerIndexer maps a user to the user's index among the winners, or to -1
 */
public record PublishedDraw(
    String seed, long entrants, int winnerCount, ToIntFunction<String> winnerIndexer) {}
