package dev.fanfare.store.schema;

/**
 * A group of Redis keys with the same type and purpose, one per entity id in each shard. For
 * example, the family {@code likers} has one sorted set per post.
 */
public sealed interface KeyFamily permits Table, CounterTable, AppendOnlyString, PackedTable {
  /** The entity id of a family that has a single key per shard. */
  String SHARD = "";

  /** Returns the family's segment of the Redis key: lower-case letters and dashes. */
  String name();
}
