package dev.fanfare.client.paging;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public interface ResultPage<T> {
  List<T> items();

  /** Returns the cursor of the next page, or null on the last page. */
  @Nullable String next();
}
