package dev.fanfare.processor;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Action;
import dev.fanfare.events.Topic;
import dev.fanfare.events.UserErase;
import dev.fanfare.log.CompactedLogReader;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of erased users, as keyed 64-bit hashes. Concurrent reads are safe. */
public final class ErasedUsers {
  private final Hasher64 hasher;
  private final LongSet hashes = new LongOpenHashSet();

  /** Creates an empty set. */
  ErasedUsers(Manifest manifest) {
    hasher =
        Hashing.komihash5_0(Hashing.komihash5_0().hashCharsToLong("erased\n" + manifest.secret()));
  }

  /** Fetches the users that a compaction has erased. */
  static ErasedUsers fetchFromLog(KafkaAccess access, Manifest manifest) {
    ErasedUsers users = new ErasedUsers(manifest);
    CompactedLogReader.readErasedUsers(access, manifest, users.hashes::add);
    return users;
  }

  /** Fetches the users whose erasure is in the log, because no compaction has applied it yet. */
  public static ErasedUsers fetchPending(EventLog log) {
    Manifest manifest = log.fetchManifest();
    ErasedUsers users = new ErasedUsers(manifest);
    var endOffsets = log.listEndOffsets(manifest.active(), List.of(Topic.FOLLOWS)).join();
    users.addLoggedErasures(new DecodingScanner(log.getKafkaAccess(), manifest, endOffsets));
    return users;
  }

  /** Adds the user of each valid {@code user.erase} that {@code scanner} reads. */
  void addLoggedErasures(DecodingScanner scanner) {
    scanner.forEachShard(
        shard ->
            scanner.scanPartition(
                Topic.FOLLOWS,
                shard,
                (input, timestampMillis) -> {
                  InputRecord.DecodedEvent decoded = input.decoded;
                  if (decoded != null
                      && decoded.event().action() instanceof UserErase erase
                      && DecodingScanner.hasValidTime(input, decoded)) {
                    addUser(erase.user());
                  }
                }),
        () -> {});
  }

  private synchronized void addUser(String user) {
    hashes.add(hasher.hashCharsToLong(user));
  }

  int size() {
    return hashes.size();
  }

  public boolean isEmpty() {
    return hashes.isEmpty();
  }

  boolean containsUser(String user) {
    return hashes.contains(hasher.hashCharsToLong(user));
  }

  /** Returns true if the "user" or "target" of {@code action} is erased. */
  public boolean containsUserOf(Action action) {
    return findErasedHash(action) != null;
  }

  /** Returns the hexadecimal hash of an erased "user" or "target" of {@code action}, or null. */
  @Nullable String findErasedHash(Action action) {
    String user =
        isEmpty() ? null : ActionUsers.findUser(action, (field, name) -> containsUser(name));
    return user == null ? null : Long.toHexString(hasher.hashCharsToLong(user));
  }

  long[] toHashArray() {
    return hashes.toLongArray();
  }
}
