package dev.fanfare.client.paging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page with no other fields. */
public record ItemPage<T>(List<T> items, @Nullable String next) implements ResultPage<T> {}
