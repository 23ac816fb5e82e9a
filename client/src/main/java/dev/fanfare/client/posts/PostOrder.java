package dev.fanfare.client.posts;

/** The order of a ranking of posts. */
public enum PostOrder {
  SCORE,
  NEW,
  /** By votes. */
  TOP,
  /** By likes. Posts without likes are omitted. */
  LIKES
}
