package dev.fanfare.features.carts;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanfare.features.visibility.HiddenUsers;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.read.ChunkedCalls;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.schema.KeyFamily;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Queries carts. */
public record CartQuery(GenerationReader reader, HiddenUsers hiddenUsers) {
  private static final int MAX_CONCURRENT_CARTS = 64;

  public record CartLine(String item, long quantity) {}

  /**
   * A cart's {@code items}, ordered by name, with their count and total quantity.
   *
   * @param updated the latest time among the cart's events; null if it has none
   */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record CartContents(
      List<CartLine> items, int lines, long quantity, @Nullable String updated) {}

  public record CartSummary(String user, String updated, int lines, long quantity) {}

  public CompletableFuture<CartContents> fetchCart(String user) {
    ShardKeys keys = reader.getShardKeys(reader.getSettings().computeShard(user));
    return reader
        .openHash(CartSchema.LINES, user)
        .fetchAll()
        .thenCombine(
            reader
                .openSortedSet(keys.getKey(CartSchema.UPDATES, KeyFamily.SHARD))
                .fetchEntries(List.of(user)),
            (quantities, updates) -> {
              List<CartLine> lines =
                  quantities.entrySet().stream()
                      .map(line -> new CartLine(line.getKey(), line.getValue()))
                      .sorted(Comparator.comparing(CartLine::item, ScoredMember::compareUtf8))
                      .toList();
              return new CartContents(
                  lines,
                  lines.size(),
                  lines.stream().mapToLong(CartLine::quantity).sum(),
                  updates.isEmpty() ? null : toUpdated(updates.get(0)).toString());
            });
  }

  /** Lists the non-empty carts of visible users, oldest first, up to {@code updatedBefore}. */
  public CompletableFuture<Page<CartSummary>> listCarts(
      Instant updatedBefore, PageRequest pageRequest) {
    SortedSource allCarts = reader.mergeByScore(CartSchema.UPDATES, KeyFamily.SHARD);
    // The matching carts are a prefix of allCarts, so a short result still signals the end.
    SortedSource matchingCarts =
        (position, count) ->
            allCarts
                .fetchAfter(position, count)
                .thenApply(
                    updates ->
                        updates.stream()
                            .takeWhile(
                                update ->
                                    !CartSchema.isEmptyCart(update.score())
                                        && toUpdated(update).isBefore(updatedBefore))
                            .toList());
    return pageRequest
        .fetchPage(hiddenUsers.filterUsers(matchingCarts))
        .thenCompose(
            page ->
                ChunkedCalls.map(page.items(), MAX_CONCURRENT_CARTS, this::fetchSummary)
                    // A cart can be emptied between the two reads.
                    .thenApply(
                        carts ->
                            page.withItems(
                                carts.stream().filter(cart -> cart.lines() > 0).toList())));
  }

  private CompletableFuture<CartSummary> fetchSummary(ScoredMember update) {
    return reader
        .openHash(CartSchema.LINES, update.member())
        .fetchValues()
        .thenApply(
            quantities ->
                new CartSummary(
                    update.member(),
                    toUpdated(update).toString(),
                    quantities.size(),
                    quantities.stream().mapToLong(Long::longValue).sum()));
  }

  private static Instant toUpdated(ScoredMember update) {
    return Instant.ofEpochMilli(CartSchema.toUpdatedMillis(update.score()));
  }
}
