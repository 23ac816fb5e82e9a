package dev.fanfare.features.voting;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.PackedTable;
import dev.fanfare.store.schema.Table;

/** The Redis key families of votes. */
public final class VoteSchema {
  /** A user's current vote on a post, and its event time. */
  public record Ballot(long value, long timeMillis) {}

  /**
   * Per user and post, in the post's shard: the user's ballot. An author's initial +1 is not
   * stored.
   */
  public static final PackedTable<Ballot> BALLOTS =
      new PackedTable<>(
          "ballots",
          Codec.COMPACT_LONG.map(
              ballot -> ballot.timeMillis() << 2 | (ballot.value() + 1),
              packed -> new Ballot((packed & 3) - 1, packed >> 2)));

  /** Per shard: post ids, scored by a lower bound on the expiry time of their voters. */
  public static final Table<Long> EXPIRY_QUEUE = Table.sortedSet("voters-due");

  private VoteSchema() {}
}
