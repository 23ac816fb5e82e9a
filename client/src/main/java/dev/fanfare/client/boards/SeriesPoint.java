package dev.fanfare.client.boards;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The count of one {@code date} or {@code hour}. A null {@code topic} means the board's total. */
public record SeriesPoint(
    @Nullable LocalDate date, @Nullable Instant hour, @Nullable String topic, long count) {}
