package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes the ban of {@code user}. It does not undo a {@link UserErase}. */
public record UserUnban(String user) implements Action {
  public UserUnban {
    FieldValidator.validateName(Field.USER, user);
  }

  @Override
  public EventType type() {
    return EventType.USER_UNBAN;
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
