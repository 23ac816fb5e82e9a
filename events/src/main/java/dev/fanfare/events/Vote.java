package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Sets the vote of {@code user} on {@code post}: {@code value} is 1, -1, or 0 to retract it. */
public record Vote(String user, String post, long value) implements Action {
  public Vote {
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateName(Field.POST, post);
    FieldValidator.validateRange(Field.VALUE, value, -1, 1);
  }

  public Vote(String user, String post) {
    this(user, post, 1);
  }

  @Override
  public EventType type() {
    return EventType.VOTE;
  }

  @Override
  public String key() {
    return post;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
    out.accept(Field.POST, post);
    out.accept(Field.VALUE, value);
  }
}
