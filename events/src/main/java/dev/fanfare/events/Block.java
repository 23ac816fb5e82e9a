package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Hides the posts of {@code user} and {@code target} from each other. */
public record Block(String user, String target) implements Action {
  public Block {
    FieldValidator.validateUserPair(user, target, "block");
  }

  @Override
  public EventType type() {
    return EventType.BLOCK;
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
