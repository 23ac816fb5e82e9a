package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sets the quantity of {@code item} in the cart of {@code user}. A {@code quantity} of 0 or less
 * removes the item.
 */
public record CartSet(String user, String item, long quantity) implements Action {
  public CartSet {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.ITEM, item);
  }

  @Override
  public EventType type() {
    return EventType.CART_SET;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.ITEM, item);
    out.accept(Field.QUANTITY, quantity);
  }
}
