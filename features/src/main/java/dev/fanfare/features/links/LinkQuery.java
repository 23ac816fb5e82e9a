package dev.fanfare.features.links;

import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.read.GenerationReader;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Queries short links. */
public record LinkQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
  /** Returns the HTTP path that redirects to the URL of {@code code}. */
  public static String buildShortPath(String code) {
    return "/s/" + code;
  }

  /** Fetches the URL of {@code code}; empty if no live post of a visible user contains it. */
  public CompletableFuture<Optional<String>> findUrl(String code) {
    return reader
        .fetchShardedValue(LinkSchema.BY_CODE, code)
        .thenCombine(
            hasVisibleAuthor(code),
            (link, visible) -> link.filter(unused -> visible).map(LinkSchema.ShortLink::url));
  }

  private CompletableFuture<Boolean> hasVisibleAuthor(String code) {
    return hiddenUsers.isEmpty()
        ? CompletableFuture.completedFuture(true)
        : hiddenUsers
            .filterUsers(reader.openSortedSet(LinkSchema.AUTHORS, code))
            .fetchAfter(null, 1)
            .thenApply(authors -> !authors.isEmpty());
  }
}
