package dev.fanfare.features.lotteries;

import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.SortedSetReader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Queries lotteries. A result is empty if the lottery has no entrant and no draw. */
public record LotteryQuery(GenerationReader reader, HiddenUsers hiddenUsers) {

  /** A lottery, with its {@code draws} in log order. */
  public record LotterySummary(String lottery, long entrants, List<DrawQuery.DrawSummary> draws) {}

  public DrawQuery openDraws(String name) {
    return new DrawQuery(reader, hiddenUsers, name);
  }

  public CompletableFuture<Long> countEntrants(String name) {
    return reader.openSortedSet(LotterySchema.ENTRANTS, name).countMembers();
  }

  /** Loads a lottery with all its winners, or fails with {@link LotteryTooLargeException}. */
  public CompletableFuture<Optional<LotterySummary>> findByName(String name) {
    return openDraws(name)
        .loadAll()
        .thenCompose(
            draws ->
                countEntrants(name)
                    .thenApply(
                        entrants ->
                            entrants == 0 && draws.isEmpty()
                                ? Optional.empty()
                                : Optional.of(new LotterySummary(name, entrants, draws))));
  }

  /** Lists the entrants of lottery {@code name}, ordered by user name. */
  public CompletableFuture<Optional<Page.WithTotal>> listEntrants(
      String name, PageRequest pageRequest) {
    SortedSetReader entrants = reader.openSortedSet(LotterySchema.ENTRANTS, name);
    return pageRequest
        .fetchPage(hiddenUsers.filterUsers(entrants.orderByMember()))
        .thenCombine(entrants.countMembers(), Page.WithTotal::new)
        .thenCombine(
            checkExists(name), (page, exists) -> exists ? Optional.of(page) : Optional.empty());
  }

  /** Returns whether {@code user} has entered lottery {@code name}. An erased user has not. */
  public CompletableFuture<Optional<Boolean>> hasEntered(String name, String user) {
    return reader
        .openSortedSet(LotterySchema.ENTRANTS, name)
        .contains(user)
        .thenCombine(
            checkExists(name),
            (entered, exists) ->
                exists ? Optional.of(entered && !hiddenUsers.isErased(user)) : Optional.empty());
  }

  private CompletableFuture<Boolean> checkExists(String name) {
    return countEntrants(name)
        .thenCombine(
            reader.fetchShardedValue(LotterySchema.DRAW_COUNTS, name),
            (entrantCount, drawCount) -> entrantCount > 0 || drawCount.isPresent());
  }
}
