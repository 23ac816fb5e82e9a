package dev.fanfare.client.lotteries;

import dev.fanfare.client.paging.ResultPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of draws, with their {@code total} and the lottery's current number of {@code entrants}.
 */
public record DrawPage(List<DrawInfo> items, @Nullable String next, long total, long entrants)
    implements ResultPage<DrawInfo> {}
