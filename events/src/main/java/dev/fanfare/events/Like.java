package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds a like by {@code user} to {@code post}, which may be the id of any entity. */
public record Like(String user, String post) implements Action {
  public Like {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.POST, post);
  }

  @Override
  public EventType type() {
    return EventType.LIKE;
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
