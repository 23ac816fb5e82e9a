package dev.fanfare.features.posts;

import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import java.util.Locale;

/** The sort orders of a post's replies. Each is backed by a sorted index over the post states. */
@SuppressWarnings("ImmutableEnumChecker") // A Table is only a declaration.
public enum ReplySortOrder {
  BEST,
  TOP,
  NEW,
  OLD;

  /** The normal quantile of an 80% confidence interval. */
  private static final double Z = 1.281551565545;

  /** Converts a fraction to an integer score that a double represents exactly. */
  private static final double FRACTION_SCALE = 1e15;

  private final Table<Long> table = Table.sortedSet("replies-by-" + this);

  /** Returns the index of a shard's live replies in this order. Its entity id is their parent. */
  public Table<Long> getTable() {
    return table;
  }

  SortedIndex<PostState> createIndex() {
    return SortedIndex.of(
        table, post -> post.relations().replyTo(), (reply, settings) -> computeScore(reply));
  }

  /** Returns the score of {@code reply}. The highest score is first in every order. */
  public long computeScore(PostState reply) {
    return switch (this) {
      case BEST -> Math.round(FRACTION_SCALE * computeWilsonLowerBound(reply.up(), reply.down()));
      case TOP -> reply.votes();
      case NEW -> reply.timeMillis();
      case OLD -> -reply.timeMillis();
    };
  }

  private static double computeWilsonLowerBound(long up, long down) {
    // The formula is 0 for any number of downvotes, but not after rounding errors.
    if (up == 0) {
      return 0;
    }
    double total = (double) up + down;
    return (up + Z * Z / 2 - Z * Math.sqrt(up / total * down + Z * Z / 4)) / (total + Z * Z);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
