package dev.fanfare.store.write;

import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.SortedIndex;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.CommandBatch.Opcode;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The cached members and the uncommitted writes of one key of a {@link Table}. */
final class CachedKey<V> {
  /** Approximate heap sizes, excluding names and encoded values. */
  static final int KEY_OVERHEAD_BYTES = 320;

  static final int MEMBER_OVERHEAD_BYTES = 200;
  private static final int FILTER_ENTRY_BYTES = 8;

  /** One member. A null {@code value} means that it is known to be absent. */
  private static final class CachedMember<V> {
    final String name;
    @Nullable V value;
    @Nullable V storedValue;
    boolean storedValueKnown;
    boolean dirty;
    int heapBytes;
    int lastUsedCommit;

    CachedMember(String name) {
      this.name = name;
    }
  }

  final Table<V> table;
  final String entityId;

  /** The number of the commit before which this key was last accessed. */
  int lastUsedCommit = -1;

  /** The size that {@link WriteBackCache} currently counts for this key. */
  long accountedBytes;

  /** True if all members have been requested since the last commit. */
  boolean rangeRequested;

  private Map<String, CachedMember<V>> members = Map.of();
  private List<CachedMember<V>> dirtyMembers = List.of();

  /** The member of the latest access, which is usually also that of the next. */
  private @Nullable CachedMember<V> lastMember;

  private long memberBytes;
  private int presentCount;
  private boolean deleted;

  /** True if every stored member is cached. */
  private boolean complete;

  /**
   * The hash codes of all members ever stored, if the key has been tracked since it was small. A
   * new member is then known to be absent with no read, even if no value is cached.
   */
  private @Nullable IntOpenHashSet storedNameHashes;

  CachedKey(Table<V> table, String entityId) {
    this.table = table;
    this.entityId = entityId;
  }

  @SuppressWarnings("ReferenceEquality") // Only a shortcut around the map lookup.
  private @Nullable CachedMember<V> findMember(String name) {
    CachedMember<V> member = lastMember;
    if (member == null || member.name != name) {
      member = members.get(name);
      lastMember = member;
    }
    if (member != null) {
      member.lastUsedCommit = lastUsedCommit;
    }
    return member;
  }

  /** Returns true if the value or the absence of {@code name} is known without a read. */
  boolean isKnown(String name) {
    return isAbsentUnlessCached(name) || members.containsKey(name);
  }

  private boolean isAbsentUnlessCached(String name) {
    return complete || (storedNameHashes != null && !storedNameHashes.contains(name.hashCode()));
  }

  boolean isComplete() {
    return complete;
  }

  boolean isDeleted() {
    return deleted;
  }

  boolean hasChanges() {
    return deleted || !dirtyMembers.isEmpty();
  }

  /** Returns the number of members that are known to be present. */
  int getPresentCount() {
    return presentCount;
  }

  boolean isDirty(String name) {
    CachedMember<V> member = members.get(name);
    return member != null && member.dirty;
  }

  /** Returns the value of {@code name}, or null if it is absent or not cached. */
  @Nullable V getIfCached(String name) {
    CachedMember<V> member = findMember(name);
    return member == null ? null : member.value;
  }

  /** Visits each cached value or, if {@code onlyDirty} is true, each uncommitted one. */
  void forEachValue(boolean onlyDirty, BiConsumer<String, V> action) {
    for (CachedMember<V> member : onlyDirty ? dirtyMembers : members.values()) {
      if (member.value != null) {
        action.accept(member.name, member.value);
      }
    }
  }

  /** Sets or removes a value. Returns true if the member was not dirty before. */
  boolean put(String name, @Nullable V value) {
    if (deleted && value != null) {
      throw new IllegalStateException(
          "a key of " + table.name() + " was written between its deletion and the commit");
    }
    CachedMember<V> member = findMember(name);
    if (member == null) {
      boolean absent = isAbsentUnlessCached(name);
      if (absent && value == null) {
        return false;
      }
      member = createMember(name);
      member.storedValueKnown = absent;
    }
    presentCount += (value == null ? 0 : 1) - (member.value == null ? 0 : 1);
    member.value = value;
    if (member.dirty) {
      return false;
    }
    member.dirty = true;
    if (dirtyMembers.isEmpty()) {
      dirtyMembers = new ArrayList<>(4);
    }
    dirtyMembers.add(member);
    return true;
  }

  /** Deletes the key. It must not be written again before the commit: see commit.lua. */
  void delete() {
    evictValues();
    dirtyMembers = List.of();
    deleted = true;
    startMembershipFilter();
  }

  /** Caches the stored value of {@code name}, unless the cache has a newer one. */
  void cacheStoredValue(String name, byte @Nullable [] bytes) {
    if (deleted) {
      return;
    }
    if (storedNameHashes != null && bytes != null) {
      storedNameHashes.add(name.hashCode());
    }
    if (!members.containsKey(name)) {
      CachedMember<V> member = createMember(name);
      member.value = bytes == null ? null : table.getCodec().decode(bytes);
      presentCount += bytes == null ? 0 : 1;
      member.storedValue = member.value;
      member.storedValueKnown = true;
      updateHeapBytes(member, bytes == null ? 0 : bytes.length);
    }
  }

  void markComplete() {
    complete = true;
  }

  /** Declares that Redis stores no members but those that are cached next. */
  void startMembershipFilter() {
    complete = true;
    storedNameHashes = new IntOpenHashSet(2);
  }

  private CachedMember<V> createMember(String name) {
    if (members.isEmpty()) {
      members = new HashMap<>(4);
    }
    CachedMember<V> member = new CachedMember<>(name);
    member.lastUsedCommit = lastUsedCommit;
    members.put(name, member);
    return member;
  }

  private void updateHeapBytes(CachedMember<V> member, int valueBytes) {
    int bytes = MEMBER_OVERHEAD_BYTES + member.name.length() + valueBytes;
    memberBytes += bytes - member.heapBytes;
    member.heapBytes = bytes;
  }

  /** Writes the net change and marks it as stored. Additions precede removals: see commit.lua. */
  void writeChanges(ShardKeys keys, CommandBatch commands, PendingIndexUpdates indexUpdates) {
    byte[] key = keys.getKey(table, entityId);
    if (deleted) {
      commands.addCommand(Opcode.UNLINK, key);
    }
    List<byte[]> removedNames = new ArrayList<>();
    commands.begin(table.isSorted() ? Opcode.ZADD : Opcode.HSET, key);
    for (CachedMember<V> member : dirtyMembers) {
      if (!member.storedValueKnown || !Objects.equals(member.storedValue, member.value)) {
        byte[] name = Codec.TEXT.encode(member.name);
        for (SortedIndex<V> index : table.getIndexes()) {
          indexUpdates.addChange(index, name, member.storedValue, member.value);
        }
        if (table.getSumIndex() != null) {
          indexUpdates.addChange(table.getSumIndex(), member.storedValue, member.value);
        }
        if (member.value == null) {
          removedNames.add(name);
          updateHeapBytes(member, 0);
        } else {
          writeMember(member, name, table.getCodec().encode(member.value), commands);
        }
      }
      member.storedValue = member.value;
      member.storedValueKnown = true;
      member.dirty = false;
      if (member.value == null && isAbsentUnlessCached(member.name)) {
        members.remove(member.name);
        memberBytes -= member.heapBytes;
      }
    }
    commands.begin(table.isSorted() ? Opcode.ZREM : Opcode.HDEL, key);
    removedNames.forEach(commands::addArgument);
    dirtyMembers = List.of();
    lastMember = null;
    deleted = false;
  }

  private void writeMember(
      CachedMember<V> member, byte[] name, byte[] value, CommandBatch commands) {
    commands
        .addArgument(table.isSorted() ? value : name)
        .addArgument(table.isSorted() ? name : value);
    updateHeapBytes(member, value.length);
    if (storedNameHashes != null && member.storedValue == null) {
      storedNameHashes.add(member.name.hashCode());
    }
  }

  /** Evicts every value. There must be no uncommitted writes. */
  void evictValues() {
    members = Map.of();
    lastMember = null;
    memberBytes = 0;
    presentCount = 0;
    complete = storedNameHashes != null && storedNameHashes.isEmpty();
  }

  /** Passes the last use and the size of each member, and of the key itself, to {@code visitor}. */
  void forEachUsage(UsageVisitor visitor) {
    members.values().forEach(member -> visitor.accept(member.lastUsedCommit, member.heapBytes));
    visitor.accept(lastUsedCommit, estimateHeapBytes() - memberBytes);
  }

  interface UsageVisitor {
    void accept(int lastUsedCommit, long heapBytes);
  }

  /** Evicts members last used at or before {@code commit}, until {@code maxBytes} are freed. */
  void evictMembers(int commit, long maxBytes) {
    long minMemberBytes = memberBytes - maxBytes;
    lastMember = null;
    for (var iterator = members.values().iterator();
        iterator.hasNext() && memberBytes > minMemberBytes; ) {
      CachedMember<V> member = iterator.next();
      if (member.lastUsedCommit - commit <= 0) {
        iterator.remove();
        memberBytes -= member.heapBytes;
        presentCount -= member.value == null ? 0 : 1;
        complete &= member.value == null;
      }
    }
  }

  /** Discards the membership filter if it is larger than {@code maxBytes}. */
  void limitMembershipFilter(long maxBytes) {
    if (storedNameHashes != null
        && (long) storedNameHashes.size() * FILTER_ENTRY_BYTES > maxBytes) {
      storedNameHashes = null;
    }
  }

  /** Returns the approximate heap size, or 0 if there is nothing worth retaining. */
  long estimateHeapBytes() {
    if (storedNameHashes == null && members.isEmpty()) {
      return 0;
    }
    long hashCount = storedNameHashes == null ? 0 : storedNameHashes.size();
    return KEY_OVERHEAD_BYTES + entityId.length() + memberBytes + hashCount * FILTER_ENTRY_BYTES;
  }
}
