package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Makes {@code user} a follower of {@code target}. */
public record Follow(String user, String target) implements Action {
  public Follow {
    FieldValidator.validateUserPair(user, target, "follow");
  }

  @Override
  public EventType type() {
    return EventType.FOLLOW;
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
