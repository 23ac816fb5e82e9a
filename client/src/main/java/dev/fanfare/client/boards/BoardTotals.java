package dev.fanfare.client.boards;

import java.time.LocalDate;
import java.util.List;

/** The total {@code count} of a board, and its estimated number of distinct {@code users}. */
public record BoardTotals(
    long count, long users, LocalDate date, int days, String zone, List<String> expired) {}
