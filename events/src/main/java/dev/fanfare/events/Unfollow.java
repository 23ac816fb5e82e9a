package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes {@code user} from the followers of {@code target}. */
public record Unfollow(String user, String target) implements Action {
  public Unfollow {
    FieldValidator.validateUserPair(user, target, "follow");
  }

  @Override
  public EventType type() {
    return EventType.UNFOLLOW;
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
