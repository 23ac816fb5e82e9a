package dev.fanfare.features.posts;

import dev.fanfare.events.Settings;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The sort orders of post rankings. Each is backed by a sorted index over the post states. */
@SuppressWarnings("ImmutableEnumChecker") // A Table is only a declaration.
public enum PostSortOrder {
  SCORE,
  NEW,
  TOP,
  LIKES;

  private final Table<Long> table = Table.sortedSet("by-" + this);

  /**
   * Returns the index of live posts in this order. Its entity id is a group, or {@link
   * KeyFamily#SHARD} for all posts.
   */
  public Table<Long> getTable() {
    return table;
  }

  Stream<SortedIndex<PostState>> createIndexes() {
    return Stream.of(
        SortedIndex.of(table, post -> includes(post) ? KeyFamily.SHARD : null, this::computeScore),
        new SortedIndex<>(
            table, post -> includes(post) ? post.groups() : List.of(), this::computeScore));
  }

  private boolean includes(PostState post) {
    return post.isRanked() && (this != LIKES || post.likes() > 0);
  }

  public long computeScore(PostState post, Settings settings) {
    return switch (this) {
      case SCORE -> post.computeScore(settings);
      case NEW -> post.timeMillis();
      case TOP -> post.votes();
      case LIKES -> post.likes();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
