package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes the block of {@code target} by {@code user}. */
public record Unblock(String user, String target) implements Action {
  public Unblock {
    FieldValidator.validateUserPair(user, target, "block");
  }

  @Override
  public EventType type() {
    return EventType.UNBLOCK;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.TARGET, target);
  }
}
