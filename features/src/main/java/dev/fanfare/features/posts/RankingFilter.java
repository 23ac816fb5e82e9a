package dev.fanfare.features.posts;

import dev.fanfare.features.text.HashtagExtractor;
import dev.fanfare.store.schema.KeyFamily;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Selects the posts of a ranking that meet every condition. A null component is no condition.
 *
 * @param tag a hashtag, which the constructor normalizes
 * @param since the inclusive lower bound of a post's time
 * @param until the exclusive upper bound of a post's time
 */
public record RankingFilter(
    @Nullable String group,
    @Nullable String tag,
    @Nullable Instant since,
    @Nullable Instant until) {
  public RankingFilter {
    tag = tag == null ? null : HashtagExtractor.normalizeHashtag(tag);
  }

  /** Returns true if the selected posts are a complete stored ranking. */
  boolean selectsStoredRanking() {
    return tag == null && since == null && until == null;
  }

  /** Returns the entity id of the stored ranking that contains the selected posts. */
  String getRankingEntityId() {
    return group == null ? KeyFamily.SHARD : group;
  }
}
