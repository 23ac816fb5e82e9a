package dev.fanfare.features.carts.rules;

import dev.fanfare.events.Action;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Code;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.carts.CartSchema;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.schema.KeyFamily;
import java.util.function.BiConsumer;

/**
 * Applies a change to a user's cart. Changes apply in log order, and a line whose quantity drops to
 * 0 or below is removed.
 */
public final class CartRule<A extends Action> implements Rule<A> {
  public static final CartRule<CartAdd> ADD =
      new CartRule<>(
          (add, context) -> {
            long before = context.getOrDefault(CartSchema.LINES, add.user(), add.item(), 0L);
            // Avoid overflow: a quantity above the limit is rejected without being added.
            long after =
                add.quantity() > Limits.MAX_AMOUNT ? add.quantity() : before + add.quantity();
            setQuantity(add.user(), add.item(), after, context);
          });

  public static final CartRule<CartSet> SET =
      new CartRule<>(
          (set, context) -> setQuantity(set.user(), set.item(), set.quantity(), context));

  public static final CartRule<CartRemove> REMOVE =
      new CartRule<>((remove, context) -> setQuantity(remove.user(), remove.item(), 0, context));

  public static final CartRule<CartClear> CLEAR =
      new CartRule<>(
          (clear, context) ->
              context
                  .getAll(CartSchema.LINES, clear.user())
                  .keySet()
                  .forEach(item -> setQuantity(clear.user(), item, 0, context)));

  private static final int MAX_LINES = 1000;

  private final BiConsumer<A, RuleContext> mutation;

  private CartRule(BiConsumer<A, RuleContext> mutation) {
    this.mutation = mutation;
  }

  @Override
  public void prefetch(TimestampedEvent<A> event, RuleContext context) {
    context.prefetchAll(CartSchema.LINES, event.action().key());
    context.prefetch(CartSchema.UPDATES, KeyFamily.SHARD, event.action().key());
  }

  @Override
  public Outcome apply(TimestampedEvent<A> event, RuleContext context) {
    mutation.accept(event.action(), context);
    recordUpdate(event.action().key(), event.timeMillis(), context);
    return Outcome.APPLIED;
  }

  /** Stores the latest event time of the cart of {@code user}, and whether the cart is empty. */
  private static void recordUpdate(String user, long timeMillis, RuleContext context) {
    Long before = context.get(CartSchema.UPDATES, KeyFamily.SHARD, user);
    long updatedMillis =
        before == null ? timeMillis : Math.max(timeMillis, CartSchema.toUpdatedMillis(before));
    boolean isEmpty = context.getSize(CartSchema.LINES, user) == 0;
    context.put(
        CartSchema.UPDATES,
        KeyFamily.SHARD,
        user,
        CartSchema.toUpdateScore(updatedMillis, isEmpty));
  }

  @Override
  public boolean requiresDeduplication(A action) {
    return true;
  }

  private static void setQuantity(String user, String item, long quantity, RuleContext context) {
    if (quantity > Limits.MAX_AMOUNT) {
      throw new Refusal(
          Code.OUT_OF_RANGE,
          "\"quantity\" of item %s would exceed the maximum of %d"
              .formatted(Refusal.quote(item), Limits.MAX_AMOUNT));
    }
    boolean newLine = quantity > 0 && context.get(CartSchema.LINES, user, item) == null;
    if (newLine && context.getSize(CartSchema.LINES, user) >= MAX_LINES) {
      throw new Refusal(
          Code.OUT_OF_RANGE,
          "\"item\" %s cannot be added: the cart has the maximum of %d lines"
              .formatted(Refusal.quote(item), MAX_LINES));
    }
    context.put(CartSchema.LINES, user, item, quantity > 0 ? quantity : null);
  }
}
