package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Adds {@code by}, which may be negative, to {@code counter}. */
public record Count(String counter, long by) implements Action {
  public Count {
    FieldValidator.validateName(Field.COUNTER, counter);
  }

  public Count(String counter) {
    this(counter, 1);
  }

  @Override
  public EventType type() {
    return EventType.COUNT;
  }

  @Override
  public String key() {
    return counter;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.COUNTER, counter);
    out.accept(Field.BY, by);
  }
}
