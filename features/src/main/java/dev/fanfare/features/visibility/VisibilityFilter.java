package dev.fanfare.features.visibility;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.redis.Futures;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Removes from a list what belongs to a banned or erased user, or to a user whom a block or a mute
 * hides from a viewer. A filter that has a viewer serves a single query.
 */
public final class VisibilityFilter {
  /**
   * A viewer's {@link VisibilitySchema#EXCLUSIONS}. Their {@code count} is requested together with
   * the query's first read, so a viewer who has none causes no further round trip.
   */
  private record ViewerExclusions(
      String viewer, SortedSetReader weights, CompletableFuture<Long> count) {
    CompletableFuture<long[]> fetchWeights(List<String> users) {
      return count.thenCompose(
          size -> size == 0 ? completedFuture(new long[users.size()]) : weights.fetchScores(users));
    }
  }

  private final GenerationReader reader;
  private final HiddenUsers hiddenUsers;
  private final List<ViewerExclusions> viewers;

  public VisibilityFilter(GenerationReader reader, HiddenUsers hiddenUsers) {
    this(reader, hiddenUsers, List.of());
  }

  private VisibilityFilter(
      GenerationReader reader, HiddenUsers hiddenUsers, List<ViewerExclusions> viewers) {
    this.reader = reader;
    this.hiddenUsers = hiddenUsers;
    this.viewers = viewers;
  }

  /**
   * Returns a filter that also applies the blocks and mutes of {@code viewer}, unless it is null or
   * erased.
   */
  public VisibilityFilter withViewer(@Nullable String viewer) {
    if (viewer == null
        || hiddenUsers.isErased(viewer)
        || viewers.stream().anyMatch(existing -> existing.viewer().equals(viewer))) {
      return this;
    }
    SortedSetReader weights = reader.openSortedSet(VisibilitySchema.EXCLUSIONS, viewer);
    List<ViewerExclusions> extended = new ArrayList<>(viewers);
    extended.add(new ViewerExclusions(viewer, weights, weights.countMembers()));
    return new VisibilityFilter(reader, hiddenUsers, extended);
  }

  public HiddenUsers getHiddenUsers() {
    return hiddenUsers;
  }

  public boolean hasViewer() {
    return !viewers.isEmpty();
  }

  /** Returns true if the filter is known to accept everything. */
  public boolean acceptsAll() {
    return hiddenUsers.isEmpty() && viewers.isEmpty();
  }

  /** Returns the {@code items} whose user is visible, in order. */
  public <T> CompletableFuture<List<T>> filterByUser(
      List<T> items, Function<T, String> userExtractor) {
    return filterExcluded(
        hiddenUsers.isEmpty()
            ? items
            : items.stream()
                .filter(item -> !hiddenUsers.isHidden(userExtractor.apply(item)))
                .toList(),
        userExtractor);
  }

  /**
   * Returns the {@code items} whose user no block or mute hides from a viewer. Bans are ignored.
   */
  public <T> CompletableFuture<List<T>> filterExcluded(
      List<T> items, Function<T, String> userExtractor) {
    CompletableFuture<List<T>> visible = completedFuture(items);
    for (ViewerExclusions exclusions : viewers) {
      visible =
          visible.thenCompose(remaining -> removeExcluded(exclusions, remaining, userExtractor));
    }
    return visible;
  }

  private static <T> CompletableFuture<List<T>> removeExcluded(
      ViewerExclusions exclusions, List<T> items, Function<T, String> userExtractor) {
    return exclusions
        .fetchWeights(items.stream().map(userExtractor).toList())
        .thenApply(
            weights ->
                IntStream.range(0, items.size())
                    .filter(i -> weights[i] == 0)
                    .mapToObj(items::get)
                    .toList());
  }

  /** Returns the entries of {@code users} whose member is visible. */
  public SortedSource filterUsers(SortedSource users) {
    return users.filter(entries -> filterByUser(entries, ScoredMember::member));
  }

  /**
   * Completes with true if there is a block, in either direction, between a viewer and {@code
   * user}.
   */
  public CompletableFuture<Boolean> isBlocked(String user) {
    return Futures.invokeAll(viewers.size(), i -> viewers.get(i).fetchWeights(List.of(user)))
        .thenApply(
            weights ->
                weights.stream().anyMatch(weight -> weight[0] >= VisibilitySchema.BLOCK_WEIGHT));
  }
}
