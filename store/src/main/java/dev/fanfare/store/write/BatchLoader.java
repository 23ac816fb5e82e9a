package dev.fanfare.store.write;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.write.CommandBatch.Opcode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects read requests and executes them in as few size-bounded script calls as possible.
 *
 * <p>A prefetch of a large value is optional: once {@code maxLoadedBytes} have been loaded since
 * the last commit, it is skipped, and the value is read when it is needed.
 */
final class BatchLoader {
  private static final int MAX_MEMBERS_PER_CALL = 10_000;

  /** The assumed cost of reading a complete key, whose size is unknown in advance. */
  private static final int ESTIMATED_MEMBERS_PER_KEY = 40;

  /** The number of string bytes that cost about as much to read as one member. */
  private static final int BYTES_PER_MEMBER = 400;

  /**
   * @param replyHandler receives a Long if {@code key} does not exist
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record ReadRequest(
      byte[] key,
      Opcode opcode,
      Object[] arguments,
      int cost,
      boolean optional,
      Consumer<Object> replyHandler) {}

  private final ShardLease lease;
  private final long maxLoadedBytes;
  private final Map<CachedKey<?>, Set<String>> requestedMembers = new LinkedHashMap<>();
  private final Deque<ReadRequest> queue = new ArrayDeque<>();
  private long loadedBytes;

  BatchLoader(ShardLease lease, long maxLoadedBytes) {
    this.lease = lease;
    this.maxLoadedBytes = maxLoadedBytes;
  }

  /** Returns the approximate heap size of all values loaded since the last commit. */
  long getLoadedBytes() {
    return loadedBytes;
  }

  void resetLoadedBytes() {
    loadedBytes = 0;
  }

  void requestMember(CachedKey<?> cachedKey, String name, boolean optional) {
    boolean added =
        requestedMembers.computeIfAbsent(cachedKey, unused -> new LinkedHashSet<>()).add(name);
    if (cachedKey.table.hasLargeValues() && (added || !optional)) {
      enqueueMemberRead(cachedKey, List.of(name), Opcode.HGET, optional);
    }
  }

  /** Requests all fields of a hash. */
  void requestAll(CachedKey<?> cachedKey) {
    enqueueTableRead(
        cachedKey,
        Opcode.HGETALL,
        List.of(),
        ESTIMATED_MEMBERS_PER_KEY,
        false,
        pairs -> {
          cachePairs(cachedKey, pairs);
          cachedKey.markComplete();
        });
  }

  /** Requests a complete string. {@code callback} receives an empty array if the key is missing. */
  void requestString(
      KeyFamily family,
      String entityId,
      long estimatedBytes,
      boolean optional,
      Consumer<byte[]> callback) {
    Consumer<Object> replyHandler =
        reply -> {
          byte[] content = reply instanceof byte[] bytes ? bytes : new byte[0];
          loadedBytes += content.length;
          callback.accept(content);
        };
    queue.add(
        new ReadRequest(
            lease.getKeys().getKey(family, entityId),
            Opcode.GET,
            new Object[0],
            (int) (estimatedBytes / BYTES_PER_MEMBER),
            optional,
            replyHandler));
  }

  /** Executes all outstanding requests. */
  void loadRequested() {
    if (!requestedMembers.isEmpty()) {
      requestedMembers.forEach(this::enqueueSmallMemberReads);
      requestedMembers.clear();
    }
    while (!queue.isEmpty()) {
      if (loadedBytes > maxLoadedBytes) {
        queue.removeIf(ReadRequest::optional);
      }
      executeQueuedReads();
    }
  }

  private void enqueueSmallMemberReads(CachedKey<?> cachedKey, Set<String> names) {
    if (cachedKey.table.hasLargeValues()) {
      return;
    }
    List<String> members = List.copyOf(names);
    for (int from = 0; from < members.size(); from += CommandBatch.MAX_ARGUMENTS) {
      enqueueMemberRead(
          cachedKey,
          members.subList(from, Math.min(members.size(), from + CommandBatch.MAX_ARGUMENTS)),
          cachedKey.table.isSorted() ? Opcode.ZMSCORE : Opcode.HMGET,
          false);
    }
  }

  private void enqueueMemberRead(
      CachedKey<?> cachedKey, List<String> names, Opcode opcode, boolean optional) {
    enqueueTableRead(
        cachedKey,
        opcode,
        names,
        names.size(),
        optional,
        values -> {
          if (values.get(0) instanceof List<?> pairs) {
            cachedKey.startMembershipFilter();
            cachePairs(cachedKey, pairs);
            return;
          }
          for (int i = 0; i < names.size(); i++) {
            cacheValue(
                cachedKey, names.get(i), values.get(i) instanceof byte[] bytes ? bytes : null);
          }
        });
  }

  private void enqueueTableRead(
      CachedKey<?> cachedKey,
      Opcode opcode,
      List<?> arguments,
      int cost,
      boolean optional,
      Consumer<List<?>> callback) {
    Consumer<Object> replyHandler =
        reply -> {
          loadedBytes += CachedKey.KEY_OVERHEAD_BYTES;
          if (reply instanceof List<?> list) {
            callback.accept(list);
          } else {
            cachedKey.startMembershipFilter();
          }
        };
    queue.add(
        new ReadRequest(
            lease.getKeys().getKey(cachedKey.table, cachedKey.entityId),
            opcode,
            arguments.toArray(),
            cost,
            optional,
            replyHandler));
  }

  private void cachePairs(CachedKey<?> cachedKey, List<?> pairs) {
    for (int i = 0; i < pairs.size(); i += 2) {
      cacheValue(cachedKey, Codec.TEXT.decode((byte[]) pairs.get(i)), (byte[]) pairs.get(i + 1));
    }
  }

  private void cacheValue(CachedKey<?> cachedKey, String name, byte @Nullable [] bytes) {
    loadedBytes += CachedKey.MEMBER_OVERHEAD_BYTES + (bytes == null ? 0 : bytes.length);
    cachedKey.cacheStoredValue(name, bytes);
  }

  /** Makes one call. Requests that it does not answer remain queued. */
  private void executeQueuedReads() {
    CommandBatch commands = new CommandBatch();
    int cost = 0;
    for (Iterator<ReadRequest> requests = queue.iterator();
        requests.hasNext() && cost < MAX_MEMBERS_PER_CALL; ) {
      ReadRequest request = requests.next();
      commands.addCommand(request.opcode(), request.key(), request.arguments());
      cost += request.cost() + 1;
    }
    if (cost > 0) {
      for (Object reply : lease.load(commands)) {
        queue.remove().replyHandler().accept(reply);
      }
    }
  }
}
