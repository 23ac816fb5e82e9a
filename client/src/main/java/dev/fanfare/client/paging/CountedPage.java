package dev.fanfare.client.paging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page with the {@code total} number of items in its list. */
public record CountedPage<T>(List<T> items, @Nullable String next, long total)
    implements ResultPage<T> {}
