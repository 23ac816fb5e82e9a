package dev.fanfare.client.boards;

import dev.fanfare.client.paging.ResultPage;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of a board, with either {@code date} and {@code days} or {@code hour} and {@code hours}.
 * The {@code expired} days or hours count as 0.
 */
public record PeriodPage<T>(
    List<T> items,
    @Nullable String next,
    @Nullable LocalDate date,
    @Nullable Integer days,
    @Nullable Instant hour,
    @Nullable Integer hours,
    String zone,
    List<String> expired)
    implements ResultPage<T> {}
