package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Enters {@code user} in {@code lottery}. */
public record LotteryEnter(String lottery, String user) implements Action {
  public LotteryEnter {
    FieldValidator.validateName(Field.LOTTERY, lottery);
    FieldValidator.validateName(Field.USER, user);
  }

  @Override
  public EventType type() {
    return EventType.LOTTERY_ENTER;
  }

  @Override
  public String key() {
    return lottery;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.LOTTERY, lottery);
    out.accept(Field.USER, user);
  }
}
