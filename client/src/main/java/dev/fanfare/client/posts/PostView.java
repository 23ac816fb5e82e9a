package dev.fanfare.client.posts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.events.TextFormat;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A post and its counts.
 *
 * @param group the first of {@code groups}
 * @param data null if the post has none, or in a public read
 * @param votes {@code up} minus {@code down}
 * @param original the post that a repost shares; null if that is missing or hidden
 * @param children the first replies, above the last level of a nested list; otherwise null
 * @param viewer null unless the read has a viewer
 */
public record PostView(
    String id,
    String user,
    Instant time,
    @Nullable String title,
    @Nullable String content,
    @Nullable TextFormat format,
    @Nullable String link,
    @Nullable String group,
    List<String> groups,
    @Nullable ObjectNode data,
    long votes,
    long up,
    long down,
    long score,
    long likes,
    @Nullable String replyTo,
    @Nullable String repostOf,
    long replies,
    long reposts,
    @Nullable PostView original,
    @Nullable ItemPage<PostView> children,
    List<String> mentions,
    List<String> hashtags,
    List<LinkView> links,
    @Nullable ViewerReaction viewer) {
  /**
   * The viewer's like and {@code vote}: 1, 0 or -1, or null once the post's voters have expired.
   */
  public record ViewerReaction(@Nullable Integer vote, boolean liked) {}
}
