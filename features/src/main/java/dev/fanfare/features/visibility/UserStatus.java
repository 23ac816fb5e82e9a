package dev.fanfare.features.visibility;

import java.util.List;

/**
 * Whether a user is hidden from everyone. The order of the constants is part of the stored format.
 */
public enum UserStatus {
  VISIBLE,
  BANNED,
  ERASED;

  private static final List<UserStatus> ALL = List.of(values());

  /** Returns the score in {@link VisibilitySchema#STATUSES} of a change to this status. */
  public long toScore(long version) {
    return version * ALL.size() + ALL.indexOf(this);
  }

  public static UserStatus fromScore(long score) {
    return ALL.get((int) (score % ALL.size()));
  }

  static long toVersion(long score) {
    return score / ALL.size();
  }
}
