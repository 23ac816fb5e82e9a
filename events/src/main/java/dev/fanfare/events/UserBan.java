package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hides {@code user} and their posts from every read, until a {@link UserUnban}. */
public record UserBan(String user) implements Action {
  public UserBan {
    FieldValidator.validateName(Field.USER, user);
  }

  @Override
  public EventType type() {
    return EventType.USER_BAN;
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
