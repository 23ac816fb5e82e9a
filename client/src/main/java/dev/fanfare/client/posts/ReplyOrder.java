package dev.fanfare.client.posts;

/** The order of a list of replies. */
public enum ReplyOrder {
  /** By the lower bound of the Wilson interval of the share of upvotes. */
  BEST,
  /** By votes. */
  TOP,
  NEW,
  OLD
}
