package dev.fanfare.bench.baselines;

/**
 * The Redis keys of one partition in the batched Lua and Flink baselines. As in Fanfare, each
 * partition has its own rankings, and a reader merges them. event.lua lists the keys that are not
 * partitioned.
 */
public record BaselineKeys(int partition) {
  /** Hash: {@code topic-partition} to the next offset to consume. */
  public static final String OFFSETS = "offsets";

  /** Returns the sorted set of topics by click count. */
  public String getTopicRanking(long epochDay) {
    return partition + ":board:" + epochDay;
  }

  /** Returns the sorted set of users by their kept value. */
  public String getLeaderboard(String name, String keep) {
    return partition + ":scores:" + keep + ":" + name;
  }

  /** Returns the sorted set of topics by click count in one hour. */
  String getHourlyTopicRanking(long epochHour) {
    return partition + ":board-hour:" + epochHour;
  }

  /** Returns the HyperLogLog of the users who clicked any topic. */
  String getBoardUsers(long epochDay) {
    return partition + ":board-users:" + epochDay;
  }

  /** Returns the HyperLogLog of the users who clicked {@code topic}. */
  public static String getTopicUsers(long epochDay, String topic) {
    return "topic-users:" + epochDay + ":" + topic;
  }

  /** Returns the sorted set of posts by score. */
  public String getPostRanking() {
    return partition + ":ranking";
  }

  /** Returns the hash from post to {@link PackedBallots#packCounts}. */
  public String getVoteCounts() {
    return partition + ":vote-counts";
  }

  /** Returns the set of the 64-bit hashes of event ids. */
  String getIdSet(long epochDay) {
    return partition + ":ids:" + epochDay;
  }
}
