package dev.fanfare.features.posts;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Post;
import org.jspecify.annotations.Nullable;

/**
 * A post's references to other posts, and the counts of the live posts that refer to it.
 *
 * @param replyTo the parent post; null unless this post is a live reply
 * @param repostOf the shared post; null unless this post is a live repost
 * @param replyShardMask has the bit {@code shard % 64} of each shard that has ever stored a reply
 *     to this post, so that a nested read skips the others
 * @param newestReferenceMillis the highest time of its replies and reposts, deleted ones included
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record PostRelations(
    @Nullable String replyTo,
    @Nullable String repostOf,
    long replyCount,
    long repostCount,
    long replyShardMask,
    long newestReferenceMillis) {
  /** The relations of most posts. They take no stored bytes. */
  public static final PostRelations NONE = new PostRelations(null, null, 0, 0, 0, 0);

  static PostRelations of(Post post) {
    return post.replyTo() == null && post.repostOf() == null
        ? NONE
        : new PostRelations(post.replyTo(), post.repostOf(), 0, 0, 0, 0);
  }

  /** Returns the post that this one replies to or reposts, or null if it does neither. */
  public @Nullable String findTarget() {
    return replyTo == null ? repostOf : replyTo;
  }

  /** Returns a copy with the counts of {@code other}. */
  PostRelations withCountsOf(PostRelations other) {
    return new PostRelations(
        replyTo,
        repostOf,
        other.replyCount,
        other.repostCount,
        other.replyShardMask,
        other.newestReferenceMillis);
  }

  /** Returns a copy after {@code delta} replies were added in {@code shard}. */
  public PostRelations withReplyDelta(long delta, int shard) {
    return new PostRelations(
        replyTo,
        repostOf,
        replyCount + delta,
        repostCount,
        replyShardMask | toMaskBit(shard),
        newestReferenceMillis);
  }

  public PostRelations withRepostDelta(long delta) {
    return new PostRelations(
        replyTo, repostOf, replyCount, repostCount + delta, replyShardMask, newestReferenceMillis);
  }

  public PostRelations withReferenceTime(long timeMillis) {
    return new PostRelations(
        replyTo,
        repostOf,
        replyCount,
        repostCount,
        replyShardMask,
        Math.max(newestReferenceMillis, timeMillis));
  }

  /** Returns true if the post has a live reply or repost. */
  public boolean hasReferences() {
    return replyCount + repostCount > 0;
  }

  public boolean mayHaveRepliesIn(int shard) {
    return (replyShardMask & toMaskBit(shard)) != 0;
  }

  private static long toMaskBit(int shard) {
    return 1L << (shard % Long.SIZE);
  }
}
