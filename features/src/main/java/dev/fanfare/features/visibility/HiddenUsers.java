package dev.fanfare.features.visibility;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.SortedSetReader;
import dev.fanfare.store.read.SortedSource;
import dev.fanfare.store.schema.KeyFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A copy on the heap of one generation's banned and erased users, so that filtering needs no Redis
 * call. A shard's versions are a function of its partition, so the copy stays valid if Redis loses
 * data and is refilled.
 */
public final class HiddenUsers {
  private final GenerationReader reader;
  private final Map<String, UserStatus> statuses = new ConcurrentHashMap<>();

  /** Per shard: the score of the latest change that has been copied. */
  private final AtomicLongArray copiedScores;

  private final AtomicLong revision = new AtomicLong();

  /** Creates a copy that is empty until {@link #refresh} completes. */
  public HiddenUsers(GenerationReader reader) {
    this.reader = reader;
    copiedScores = new AtomicLongArray(reader.getShardCount());
  }

  /** Copies the new changes. It takes one command if there are none. Calls must not overlap. */
  public CompletableFuture<?> refresh() {
    return reader
        .openHash(
            VisibilitySchema.VERSION_SHARD, VisibilitySchema.PUBLISHED_VERSIONS, KeyFamily.SHARD)
        .fetchAll()
        .thenCompose(this::copyChangedShards);
  }

  private CompletableFuture<Void> copyChangedShards(Map<String, Long> versionsByShard) {
    List<CompletableFuture<?>> copies = new ArrayList<>();
    versionsByShard.forEach(
        (field, version) -> {
          int shard = Integer.parseInt(field);
          if (version > UserStatus.toVersion(copiedScores.get(shard))) {
            copies.add(copyChanges(shard));
          }
        });
    return CompletableFuture.allOf(copies.toArray(CompletableFuture[]::new));
  }

  private CompletableFuture<Void> copyChanges(int shard) {
    return reader
        .openSortedSet(
            reader.getShardKeys(shard).getKey(VisibilitySchema.STATUSES, KeyFamily.SHARD))
        .fetchAscending(copiedScores.get(shard), SortedSource.MAX_CHUNK_SIZE)
        .thenCompose(
            changes -> {
              changes.forEach(change -> applyChange(shard, change));
              return changes.size() < SortedSource.MAX_CHUNK_SIZE
                  ? completedFuture(null)
                  : copyChanges(shard);
            });
  }

  private void applyChange(int shard, ScoredMember change) {
    UserStatus status = UserStatus.fromScore(change.score());
    if (status == UserStatus.VISIBLE) {
      statuses.remove(change.member());
    } else {
      statuses.put(change.member(), status);
    }
    copiedScores.set(shard, change.score());
    revision.incrementAndGet();
  }

  /**
   * Returns a number that increases with each change. A result computed at a lower one is stale.
   */
  public long getRevision() {
    return revision.get();
  }

  public boolean isEmpty() {
    return statuses.isEmpty();
  }

  /** Returns true if {@code user} is banned or erased. */
  public boolean isHidden(String user) {
    return statuses.containsKey(user);
  }

  public boolean isErased(String user) {
    return statuses.get(user) == UserStatus.ERASED;
  }

  /** Returns the entries of {@code users} whose member is not hidden. */
  public SortedSource filterUsers(SortedSource users) {
    return isEmpty()
        ? users
        : users.filterWithOverfetch(
            entries ->
                completedFuture(
                    entries.stream().filter(entry -> !isHidden(entry.member())).toList()));
  }

  /** Fetches a page of the visible members of {@code users}. The total includes hidden members. */
  public CompletableFuture<Page.WithTotal> fetchUserPage(
      SortedSetReader users, PageRequest pageRequest) {
    return pageRequest
        .fetchPage(filterUsers(users))
        .thenCombine(users.countMembers(), Page.WithTotal::new);
  }
}
