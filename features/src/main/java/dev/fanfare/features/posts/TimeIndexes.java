package dev.fanfare.features.posts;

import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The indexes that restrict a ranking to a time range or a hashtag. None of them changes with every
 * vote.
 *
 * <p>A post with n votes, from 4 up, is in tier floor(log2(n)). A tier index orders such posts by
 * tier and then by time, so the posts of a time range with about n votes are adjacent. Likes have
 * their own tier indexes.
 *
 * <p>Tier indexes are derived from {@link PostState}, which must stay small. A post with too many
 * hashtags for its state is in {@link #UNTIERED_TAG_POSTS} instead of its hashtags' tier indexes,
 * and is a candidate in every tier.
 */
public final class TimeIndexes {
  /** Per shard and hashtag: the ranked posts, by time. */
  public static final Table<Long> TAG_POSTS = Table.sortedSet("tag-posts");

  /** Per shard and hashtag: the ranked posts whose state omits their hashtags, by time. */
  public static final Table<Long> UNTIERED_TAG_POSTS = Table.sortedSet("tag-posts-untiered");

  static final TierIndex VOTE_TIERS = new TierIndex("vote-tiers", PostState::votes);
  static final TierIndex LIKE_TIERS = new TierIndex("like-tiers", PostState::likes);

  /** Every post's time is below this in magnitude: it is in the year 4199. */
  static final long TIME_BOUND_MILLIS = 1L << 46;

  private static final int MIN_TIER = 2;
  private static final long TIER_STRIDE = 2 * TIME_BOUND_MILLIS;
  private static final int MAX_STATE_HASHTAGS = 32;
  private static final int MAX_STATE_HASHTAG_CHARS = 512;
  private static final List<String> ALL_POSTS = List.of(KeyFamily.SHARD);

  /** The tiers of one count, for all posts, for each group and for each hashtag. */
  static final class TierIndex {
    private final Table<Long> groupTable;
    private final Table<Long> tagTable;
    private final ToLongFunction<PostState> count;

    private TierIndex(String name, ToLongFunction<PostState> count) {
      groupTable = Table.sortedSet(name);
      tagTable = Table.sortedSet("tag-" + name);
      this.count = count;
    }

    /**
     * Returns the table whose entity id is a hashtag, or else the one whose entity id is as in a
     * ranking.
     */
    Table<Long> getTable(boolean byTag) {
      return byTag ? tagTable : groupTable;
    }

    private Stream<SortedIndex<PostState>> createIndexes() {
      return Stream.of(
          createIndex(groupTable, post -> ALL_POSTS),
          createIndex(groupTable, PostState::groups),
          createIndex(tagTable, PostState::hashtags));
    }

    private SortedIndex<PostState> createIndex(
        Table<Long> table, Function<PostState, List<String>> entityIds) {
      return new SortedIndex<>(
          table,
          post ->
              count.applyAsLong(post) >= 1 << MIN_TIER && post.isRanked()
                  ? entityIds.apply(post)
                  : List.of(),
          (post, settings) ->
              (Long.SIZE - 1 - Long.numberOfLeadingZeros(count.applyAsLong(post))) * TIER_STRIDE
                  + post.timeMillis());
    }
  }

  private TimeIndexes() {}

  static Stream<SortedIndex<PostState>> createTierIndexes() {
    return Stream.of(VOTE_TIERS, LIKE_TIERS).flatMap(TierIndex::createIndexes);
  }

  /** Returns true if a post's state may hold {@code hashtags}. */
  public static boolean fitsInState(EntityLists hashtags) {
    return hashtags.isEmpty()
        || (hashtags.title().size() + hashtags.content().size() <= MAX_STATE_HASHTAGS
            && countChars(hashtags.title()) + countChars(hashtags.content())
                <= MAX_STATE_HASHTAG_CHARS);
  }

  private static int countChars(List<String> names) {
    return names.stream().mapToInt(String::length).sum();
  }
}
