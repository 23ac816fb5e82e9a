package dev.fanfare.bench.baselines;

/**
 * Encodes a ballot, which is a vote's time and value, as one integer that a Lua number holds
 * exactly: {@code timeMillis * 4 + value + 1}.
 */
public final class PackedBallots {
  /** Value 0 at time 0, which is equivalent to no vote. */
  public static final long NO_VOTE = packBallot(0, 0);

  /** The author's initial +1, which any vote replaces. */
  public static final long AUTHOR_VOTE = packBallot(0, 1);

  private PackedBallots() {}

  public static long packBallot(long timeMillis, int value) {
    return timeMillis * 4 + value + 1;
  }

  public static long getTimeMillis(long ballot) {
    return ballot >> 2;
  }

  public static int getValue(long ballot) {
    return (int) (ballot & 3) - 1;
  }

  /** Packs both counts into one integer, so that one HINCRBY updates both. */
  public static long packCounts(long upCount, long downCount) {
    return (upCount << 32) + downCount;
  }

  /** Returns the up count minus the down count of a result of {@link #packCounts}. */
  public static long computeNetVotes(long packedCounts) {
    return (packedCounts >> 32) - (int) packedCounts;
  }

  public static long computeScore(long postTimeMillis, long netVotes) {
    return postTimeMillis / 1000 + BaselineConfig.VOTE_POINTS * netVotes;
  }
}
