package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Adds {@code count} to {@code topic} on {@code board}, for the day and the hour of the event time.
 *
 * @param user who clicked, for the counts of distinct users; null if unknown
 */
public record Click(String topic, String board, long count, @Nullable String user)
    implements Action {
  public static final String DEFAULT_BOARD = "topics";

  public Click {
    FieldValidator.validateName(Field.TOPIC, topic);
    FieldValidator.validateName(Field.BOARD, board);
    FieldValidator.validateRange(Field.COUNT, count, 1, Limits.MAX_AMOUNT);
    if (user != null) {
      FieldValidator.validateName(Field.USER, user);
    }
  }

  public Click(String topic, String board, long count) {
    this(topic, board, count, null);
  }

  public Click(String topic) {
    this(topic, DEFAULT_BOARD, 1);
  }

  public Click withUser(@Nullable String newUser) {
    return new Click(topic, board, count, newUser);
  }

  @Override
  public EventType type() {
    return EventType.CLICK;
  }

  @Override
  public String key() {
    return topic;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.TOPIC, topic);
    out.accept(Field.BOARD, board);
    out.accept(Field.COUNT, count);
    out.accept(Field.USER, user);
  }
}
