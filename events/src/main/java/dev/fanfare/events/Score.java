package dev.fanfare.events;

import java.util.Locale;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Submits {@code value} for {@code user} to the leaderboard of this name and {@code keep}. */
public record Score(String leaderboard, String user, long value, Keep keep) implements Action {
  /** The maximum magnitude of a value or a sum. A double represents every such integer. */
  public static final long MAX_MAGNITUDE = (1L << 53) - 1;

  /** Which of a user's values a leaderboard keeps. */
  public enum Keep {
    MAX,
    /** The lowest value, which also ranks first. */
    MIN,
    /** The value with the latest event time. */
    LATEST,
    SUM;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Returns the constant named {@code label}, ignoring case, or throws {@link Refusal}. */
    public static Keep fromLabel(String label) {
      return FieldValidator.parseChoice(Field.KEEP, label, values());
    }

    @Override
    public String toString() {
      return label;
    }
  }

  public Score {
    FieldValidator.validateName(Field.LEADERBOARD, leaderboard);
    FieldValidator.validateName(Field.USER, user);
    FieldValidator.validateRange(Field.VALUE, value, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    FieldValidator.validatePresent(Field.KEEP, keep);
  }

  public Score(String leaderboard, String user, long value) {
    this(leaderboard, user, value, Keep.MAX);
  }

  @Override
  public EventType type() {
    return EventType.SCORE;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.LEADERBOARD, leaderboard);
    out.accept(Field.USER, user);
    out.accept(Field.VALUE, value);
    out.accept(Field.KEEP, keep.toString());
  }
}
