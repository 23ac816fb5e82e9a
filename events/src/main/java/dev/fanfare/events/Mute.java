package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hides the posts of {@code target} from {@code user}. */
public record Mute(String user, String target) implements Action {
  public Mute {
    FieldValidator.validateUserPair(user, target, "mute");
  }

  @Override
  public EventType type() {
    return EventType.MUTE;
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
