package dev.fanfare.features.api;

import dev.fanfare.store.schema.Table;

/**
 * A set in which the addition or removal with the latest event time wins and, on a tie, the one
 * that was appended to the log later.
 *
 * @param members the time at which each member was added
 * @param removals tombstones with the time of each removal, so that an older addition that arrives
 *     late has no effect
 */
public record LastWriteWinsSet(Table<Long> members, Table<Long> removals) {
  /** How an event changed the set. */
  public enum MembershipChange {
    NONE(0),
    ADDED(1),
    /** An existing member was added again with a later time. */
    TIME_UPDATED(0),
    REMOVED(-1);

    private final int sizeDelta;

    MembershipChange(int sizeDelta) {
      this.sizeDelta = sizeDelta;
    }

    /** Returns the change in the member count. */
    public int getSizeDelta() {
      return sizeDelta;
    }
  }

  public void prefetch(RuleContext context, String entityId, String name) {
    context.prefetch(members, entityId, name);
    context.prefetch(removals, entityId, name);
  }

  public MembershipChange setMembership(
      RuleContext context,
      String entityId,
      String name,
      boolean present,
      TimestampedEvent<?> event) {
    long timeMillis = event.timeMillis();
    Long addedMillis = context.get(members, entityId, name);
    Long latestMillis = addedMillis != null ? addedMillis : context.get(removals, entityId, name);
    if (latestMillis != null && !event.supersedes(latestMillis)) {
      return MembershipChange.NONE;
    }
    context.put(members, entityId, name, present ? timeMillis : null);
    context.put(removals, entityId, name, present ? null : timeMillis);
    if (addedMillis == null) {
      return present ? MembershipChange.ADDED : MembershipChange.NONE;
    }
    return !present
        ? MembershipChange.REMOVED
        : addedMillis == timeMillis ? MembershipChange.NONE : MembershipChange.TIME_UPDATED;
  }

  public void delete(RuleContext context, String entityId) {
    context.delete(members, entityId);
    context.delete(removals, entityId);
  }
}
