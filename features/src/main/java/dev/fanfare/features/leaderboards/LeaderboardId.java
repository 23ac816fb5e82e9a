package dev.fanfare.features.leaderboards;

import dev.fanfare.events.Score;
import dev.fanfare.store.read.ScoredMember;

/** Identifies a leaderboard. Each {@code keep} of a name is a separate one. */
public record LeaderboardId(String name, Score.Keep keep) {
  /** Sorts before every character of a name, so members are ordered by name and then by keep. */
  private static final char SEPARATOR = '\t';

  /** Returns the member that lists this leaderboard in {@link LeaderboardSchema#NAMES}. */
  public String toMember() {
    return name + SEPARATOR + keep;
  }

  static LeaderboardId fromMember(String member) {
    int separatorIndex = member.lastIndexOf(SEPARATOR);
    return new LeaderboardId(
        member.substring(0, separatorIndex),
        Score.Keep.fromLabel(member.substring(separatorIndex + 1)));
  }

  /** Returns a position for a cursor, whose member may be no longer than a name. */
  ScoredMember toPosition() {
    return new ScoredMember(keep.ordinal(), name);
  }

  static LeaderboardId fromPosition(ScoredMember position) {
    Score.Keep[] choices = Score.Keep.values();
    return new LeaderboardId(
        position.member(), choices[Math.floorMod(position.score(), choices.length)]);
  }
}
