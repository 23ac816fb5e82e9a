package dev.fanfare.features.posts;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.SumIndex;
import dev.fanfare.store.schema.Table;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Redis key families of posts. */
public final class PostSchema {
  /**
   * Per shard: for each author, the sum of {@code votes - 1} over their live posts. A new post has
   * one vote, so it adds nothing.
   */
  public static final Table<Long> VOTE_SUMS = Table.hash("vote-sums", Codec.LONG);

  /**
   * Per author, in each shard: their live posts that have likers, scored by {@link
   * PostState#newestLikeMillis}.
   */
  public static final Table<Long> LIKED_POSTS = Table.sortedSet("liked-posts");

  /**
   * Per author, in each shard: their live posts that have replies or reposts, scored by {@link
   * PostRelations#newestReferenceMillis}.
   */
  public static final Table<Long> REFERENCED_POSTS = Table.sortedSet("referenced-posts");

  /** Per post that is not deleted: its live replies and reposts, scored by time. */
  public static final Table<Long> REFERENCES = Table.sortedSet("references");

  /**
   * Per shard: the state of each live post, deleted post, and liked or referenced id that has no
   * post yet.
   */
  public static final Table<PostState> STATES =
      Table.hash("post-states", Codec.binary(PostState.class))
          .withCaching()
          .withSumIndex(new SumIndex<>(VOTE_SUMS, PostState::user, post -> post.votes() - 1))
          .withIndexes(
              Stream.of(
                      Arrays.stream(PostSortOrder.values()).flatMap(PostSortOrder::createIndexes),
                      Arrays.stream(ReplySortOrder.values()).map(ReplySortOrder::createIndex),
                      TimeIndexes.createTierIndexes(),
                      createNotificationIndexes())
                  .flatMap(indexes -> indexes)
                  .toList());

  /** Per shard: the body of each live post. */
  public static final Table<PostBody> BODIES =
      Table.hash("bodies", Codec.binary(PostBody.class))
          .withLargeValues(PostBody::estimateHeapBytes);

  private PostSchema() {}

  private static Stream<SortedIndex<PostState>> createNotificationIndexes() {
    return Stream.of(
        SortedIndex.of(
            LIKED_POSTS,
            post -> post.likes() > 0 ? post.user() : null,
            (post, settings) -> post.newestLikeMillis()),
        SortedIndex.of(
            REFERENCED_POSTS,
            post -> post.relations().hasReferences() ? post.user() : null,
            (post, settings) -> post.relations().newestReferenceMillis()));
  }

  /** Decodes a value of {@link #STATES}, which is null for an unknown id. */
  public static PostState decodeState(byte @Nullable [] stored) {
    return stored == null ? PostState.UNSEEN : STATES.getCodec().decode(stored);
  }
}
