package dev.fanfare.features.likes;

import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.SortedSetReader;
import java.util.concurrent.CompletableFuture;

/** Queries likes. */
public record LikeQuery(GenerationReader reader) {
  /** Opens the set of users who like {@code post}, scored by like time. */
  public SortedSetReader openLikers(String post) {
    return reader.openSortedSet(LikeSchema.LIKERS, post);
  }

  public CompletableFuture<Boolean> isLikedBy(String post, String user) {
    return openLikers(post).contains(user);
  }
}
