package dev.fanfare.client.posts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Selects the posts that match every non-null component.
 *
 * @param tag a hashtag without its {@code #}
 * @param since the inclusive lower bound of a post's time
 * @param until the exclusive upper bound of a post's time
 */
public record PostFilter(
    @Nullable String group,
    @Nullable String tag,
    @Nullable Instant since,
    @Nullable Instant until) {
  public static final PostFilter NONE = new PostFilter(null, null, null, null);

  public PostFilter withGroup(String newGroup) {
    return new PostFilter(newGroup, tag, since, until);
  }

  public PostFilter withTag(String newTag) {
    return new PostFilter(group, newTag, since, until);
  }

  public PostFilter withSince(Instant newSince) {
    return new PostFilter(group, tag, newSince, until);
  }

  public PostFilter withUntil(Instant newUntil) {
    return new PostFilter(group, tag, since, newUntil);
  }
}
