package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Draws winners from the entrants of {@code lottery}. The event requires an id, which identifies
 * the draw.
 *
 * @param seed the random seed; if null, Fanfare derives one that entrants cannot predict
 * @param repeat whether winners of earlier draws are eligible
 */
public record LotteryDraw(String lottery, long winners, @Nullable String seed, boolean repeat)
    implements Action {
  public LotteryDraw {
    FieldValidator.validateName(Field.LOTTERY, lottery);
    FieldValidator.validateRange(Field.WINNERS, winners, 1, Limits.MAX_AMOUNT);
    FieldValidator.validateOptionalName(Field.SEED, seed);
  }

  public LotteryDraw(String lottery, long winners) {
    this(lottery, winners, null, false);
  }

  @Override
  public EventType type() {
    return EventType.LOTTERY_DRAW;
  }

  @Override
  public String key() {
    return lottery;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.LOTTERY, lottery);
    out.accept(Field.WINNERS, winners);
    out.accept(Field.SEED, seed);
    out.accept(Field.REPEAT, repeat);
  }
}
