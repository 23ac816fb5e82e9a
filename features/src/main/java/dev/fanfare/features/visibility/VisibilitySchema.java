package dev.fanfare.features.visibility;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.Table;

/** The Redis key families of bans, erasures, blocks and mutes. */
public final class VisibilitySchema {
  /** The shard that holds {@link #PUBLISHED_VERSIONS}. */
  public static final int VERSION_SHARD = 0;

  /** What a mute adds to a score of {@link #EXCLUSIONS}. */
  public static final long MUTE_WEIGHT = 1;

  /** What a block adds to a score of {@link #EXCLUSIONS}; more than {@link #MUTE_WEIGHT}. */
  public static final long BLOCK_WEIGHT = 2;

  /** Per shard: the time of each user's latest ban or unban. */
  public static final Table<Long> BAN_TIMES = Table.hash("ban-times", Codec.LONG);

  /**
   * Per shard: each user who was ever banned or erased, scored by {@link UserStatus#toScore}. A
   * change has a higher score than all earlier ones, so a reader fetches only what is new.
   */
  public static final Table<Long> STATUSES = Table.sortedSet("user-statuses");

  /** Per shard: the number of changes to {@link #STATUSES}, in the field {@code ""}. */
  public static final Table<Long> STATUS_VERSION = Table.hash("status-version", Codec.LONG);

  /**
   * In {@link #VERSION_SHARD}: a copy of each shard's {@link #STATUS_VERSION}, by shard number, so
   * that one command detects a change in any shard.
   */
  public static final Table<Long> PUBLISHED_VERSIONS = Table.hash("published-versions", Codec.LONG);

  /** Per shard: the erasures that await a compaction, scored by log append time. */
  public static final Table<Long> PENDING_ERASURES = Table.sortedSet("pending-erasures");

  /** Per user: the users whom they block, scored by event time. */
  public static final Table<Long> BLOCKS = Table.sortedSet("blocks");

  /** Per user: a tombstone with the time of each unblock. */
  public static final Table<Long> UNBLOCKED = Table.hash("unblocked", Codec.LONG);

  /** Per user: the users whom they mute, scored by event time. */
  public static final Table<Long> MUTES = Table.sortedSet("mutes");

  /** Per user: a tombstone with the time of each unmute. */
  public static final Table<Long> UNMUTED = Table.hash("unmuted", Codec.LONG);

  /**
   * Per user: everyone who is hidden from them, scored by the sum of the weights of their mute and
   * of the blocks in both directions.
   */
  public static final CounterTable EXCLUSIONS = new CounterTable("exclusions");

  private VisibilitySchema() {}
}
