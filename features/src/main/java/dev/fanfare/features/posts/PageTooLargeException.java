package dev.fanfare.features.posts;

/** Thrown if a page of posts exceeds the memory limit of one query. */
public final class PageTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int maxPostCount;

  PageTooLargeException(int maxPostCount) {
    super(
        "page exceeds the memory limit of one query; request at most " + maxPostCount + " posts",
        null,
        false,
        false);
    this.maxPostCount = maxPostCount;
  }

  /** Returns the number of the page's posts that fit within the limit. */
  public int getMaxPostCount() {
    return maxPostCount;
  }
}
