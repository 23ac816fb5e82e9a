package dev.fanfare.events;

/** The values of {@link Setting#SCORE_FORMULA}: how a post's votes add to its time in seconds. */
public enum ScoreFormula {
  /** Each vote adds {@link Setting#VOTE_POINTS}. */
  LINEAR,
  /** Each power of ten of the votes adds {@link #POINTS_PER_POWER_OF_TEN}. */
  LOG;

  public static final int POINTS_PER_POWER_OF_TEN = 45_000;
}
