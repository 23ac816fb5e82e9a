package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds {@code quantity}, which may be negative, to {@code item} in the cart of {@code user}. */
public record CartAdd(String user, String item, long quantity) implements Action {
  public CartAdd {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.ITEM, item);
  }

  public CartAdd(String user, String item) {
    this(user, item, 1);
  }

  @Override
  public EventType type() {
    return EventType.CART_ADD;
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
