package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes {@code item} from the cart of {@code user}. */
public record CartRemove(String user, String item) implements Action {
  public CartRemove {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.ITEM, item);
  }

  @Override
  public EventType type() {
    return EventType.CART_REMOVE;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.ITEM, item);
  }
}
