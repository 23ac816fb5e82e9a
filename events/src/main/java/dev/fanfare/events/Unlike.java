package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Removes the like by {@code user} from {@code post}. */
public record Unlike(String user, String post) implements Action {
  public Unlike {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.POST, post);
  }

  @Override
  public EventType type() {
    return EventType.UNLIKE;
  }

  @Override
  public String key() {
    return post;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.POST, post);
  }
}
