package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes the mute of {@code target} by {@code user}. */
public record Unmute(String user, String target) implements Action {
  public Unmute {
    FieldValidator.validateUserPair(user, target, "mute");
  }

  @Override
  public EventType type() {
    return EventType.UNMUTE;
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
