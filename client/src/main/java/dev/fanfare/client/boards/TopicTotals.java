package dev.fanfare.client.boards;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a topic, over a period as in {@link PeriodPage}.
 *
 * @param rank null if {@code count} is 0
 * @param users the estimated number of distinct users; null for hours
 */
public record TopicTotals(
    @Nullable Long rank,
    String topic,
    long count,
    @Nullable Long users,
    @Nullable LocalDate date,
    @Nullable Integer days,
    @Nullable Instant hour,
    @Nullable Integer hours,
    String zone,
    List<String> expired) {}
