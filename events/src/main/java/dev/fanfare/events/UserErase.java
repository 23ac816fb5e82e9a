package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hides {@code user} permanently. The next compaction removes their events. */
public record UserErase(String user) implements Action {
  public UserErase {
    FieldValidator.validateName(Field.USER, user);
  }

  @Override
  public EventType type() {
    return EventType.USER_ERASE;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
  }
}
