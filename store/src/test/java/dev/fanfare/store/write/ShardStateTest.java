package dev.fanfare.store.write;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static dev.fanfare.store.write.ShardFixture.BY_POINTS;
import static dev.fanfare.store.write.ShardFixture.BY_TEAM;
import static dev.fanfare.store.write.ShardFixture.CACHED_HASH;
import static dev.fanfare.store.write.ShardFixture.COUNTERS;
import static dev.fanfare.store.write.ShardFixture.HASH;
import static dev.fanfare.store.write.ShardFixture.LARGE_CACHE_BYTES;
import static dev.fanfare.store.write.ShardFixture.PLAYERS;
import static dev.fanfare.store.write.ShardFixture.SORTED_SET;
import static dev.fanfare.store.write.ShardFixture.STRING;
import static dev.fanfare.store.write.ShardFixture.TRIMMED_STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.ShardFixture.TestPlayer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ShardStateTest {
  @AutoClose private static final ShardFixture fixture = new ShardFixture();

  private ShardState state = fixture.startGeneration(LARGE_CACHE_BYTES);

  private void commit() {
    state.commit(Checkpoint.START);
  }

  private void commitAndClearCache() {
    commit();
    state = fixture.claimShard(LARGE_CACHE_BYTES);
  }

  private Map<String, Long> collectMembers(String entityId) {
    Map<String, Long> members = new HashMap<>();
    long size =
        state.forEachMember(
            SORTED_SET,
            entityId,
            (member, score) -> assertThat(members.put(member, score)).isNull());
    assertThat(size).isEqualTo(members.size());
    return members;
  }

  @Test
  void readsSeeUncommittedWritesAndRedisDoesNot() {
    state.put(HASH, "e", "updated", "old");
    state.put(HASH, "e", "removed", "old");
    state.put(HASH, "e", "unchanged", "old");
    commitAndClearCache();

    state.put(HASH, "e", "updated", "new");
    state.put(HASH, "e", "removed", null);
    state.put(HASH, "e", "added", "new");

    Map<String, String> expected = Map.of("updated", "new", "unchanged", "old", "added", "new");
    assertThat(state.get(HASH, "e", "updated")).isEqualTo("new");
    assertThat(state.getOrDefault(HASH, "e", "removed", "default")).isEqualTo("default");
    assertThat(state.getAll(HASH, "e")).isEqualTo(expected);
    assertThat(state.getSize(HASH, "e")).isEqualTo(3);
    assertThat(fixture.readHash(HASH, "e"))
        .isEqualTo(Map.of("updated", "old", "removed", "old", "unchanged", "old"));
    commit();
    assertThat(fixture.readHash(HASH, "e")).isEqualTo(expected);
  }

  @Test
  void writingToAnUnregisteredFamilyFails() {
    List<Runnable> writes =
        List.of(
            () -> state.put(Table.sortedSet("unknown"), "e", "a", 1L),
            () -> state.increment(new CounterTable("unknown"), "e", "a", 1),
            () -> state.append(new AppendOnlyString("unknown", null), "e", new byte[1]),
            () -> state.replace(new AppendOnlyString("unknown", null), "e", new byte[1]));

    for (Runnable write : writes) {
      assertThatIllegalStateException()
          .isThrownBy(write::run)
          .withMessageContaining("unknown is not registered");
    }
    commit();
    assertThat(fixture.server.execute("KEYS", "*:unknown:*")).isEmpty();
  }

  @Test
  void writesThatCancelOutAreNotSent() {
    state.put(SORTED_SET, "e", "a", 1L);
    commitAndClearCache();

    assertThat(state.get(SORTED_SET, "e", "a")).isEqualTo(1);
    state.put(SORTED_SET, "e", "a", 2L);
    state.put(SORTED_SET, "e", "a", 1L);
    state.put(SORTED_SET, "e", "b", 3L);
    state.put(SORTED_SET, "e", "b", null);

    assertThat(fixture.countCommands("zadd", this::commit)).isZero();
    assertThat(fixture.readSortedSet(SORTED_SET, "e")).isEqualTo(Map.of("a", 1L));
  }

  @Test
  void repeatedWritesToAMemberAreSentOnce() {
    for (long i = 1; i <= 100; i++) {
      state.put(SORTED_SET, "e", "a", i);
      state.increment(COUNTERS, "e", "a", i);
    }

    assertThat(fixture.countCommands("zincrby", this::commit)).isEqualTo(1);
    assertThat(fixture.readSortedSet(SORTED_SET, "e")).isEqualTo(Map.of("a", 100L));
    assertThat(fixture.readSortedSet(COUNTERS, "e")).isEqualTo(Map.of("a", 5050L));
  }

  @Test
  void commitCostGrowsWithDistinctMembersAndResetsOnCommit() {
    state.put(HASH, "e", "a", "1");
    long oneMemberCost = state.estimateCommitCost();
    state.put(HASH, "e", "a", "2");
    assertThat(state.estimateCommitCost()).isPositive().isEqualTo(oneMemberCost);
    state.put(HASH, "e", "b", "1");
    assertThat(state.estimateCommitCost()).isGreaterThan(oneMemberCost);
    commit();
    assertThat(state.estimateCommitCost()).isZero();
  }

  @Test
  void deleteRemovesOneKeyOfAnyFamilyIncludingItsUncommittedWrites() {
    for (String entityId : List.of("deleted", "retained")) {
      state.put(CACHED_HASH, entityId, "a", "1");
      state.put(SORTED_SET, entityId, "a", 1L);
      state.increment(COUNTERS, entityId, "a", 1);
      state.append(STRING, entityId, "a".getBytes(UTF_8));
    }
    commit();

    state.put(CACHED_HASH, "deleted", "b", "2");
    state.increment(COUNTERS, "deleted", "b", 2);
    state.append(STRING, "deleted", "b".getBytes(UTF_8));
    List.of(CACHED_HASH, SORTED_SET, COUNTERS, STRING)
        .forEach(family -> state.delete(family, "deleted"));
    assertThat(state.getAll(CACHED_HASH, "deleted")).isEmpty();
    assertThat(state.get(SORTED_SET, "deleted", "a")).isNull();
    commit();

    assertThat(fixture.server.execute("KEYS", "*:deleted")).isEmpty();
    assertThat(fixture.server.execute("KEYS", "*:retained").lines()).hasSize(4);
    state.put(CACHED_HASH, "deleted", "c", "3");
    commit();
    assertThat(fixture.readHash(CACHED_HASH, "deleted")).isEqualTo(Map.of("c", "3"));
  }

  @Test
  void aDeletedKeyStaysEmptyWhenAnEarlierPrefetchCompletes() {
    state.put(CACHED_HASH, "e", "a", "1");
    commitAndClearCache();

    state.prefetch(CACHED_HASH, "e", "a");
    state.delete(CACHED_HASH, "e");
    state.loadPrefetched();

    assertThat(state.get(CACHED_HASH, "e", "a")).isNull();
    commit();
    assertThat(state.getAll(CACHED_HASH, "e")).isEmpty();
  }

  @Test
  void iteratingADeletedSortedSetVisitsNoMember() {
    state.put(SORTED_SET, "e", "a", 1L);
    commit();

    state.delete(SORTED_SET, "e");

    assertThat(collectMembers("e")).isEmpty();
  }

  @Test
  void prefetchedReadsShareOneRoundTrip() {
    for (int i = 0; i < 100; i++) {
      state.put(HASH, "e" + i, "a", "v" + i);
      state.put(SORTED_SET, "large", "m" + i, (long) i);
      state.put(CACHED_HASH, "all", "f" + i, "v");
    }
    state.append(STRING, "e", "content".getBytes(UTF_8));
    commitAndClearCache();

    List<String> contents = new ArrayList<>();
    long roundTrips =
        fixture.countRoundTrips(
            () -> {
              for (int i = 0; i < 100; i++) {
                state.prefetch(HASH, "e" + i, "a");
              }
              state.prefetch(HASH, "missing", "a");
              state.prefetchAll(CACHED_HASH, "all");
              state.prefetch(SORTED_SET, "large", "m99");
              state.prefetch(STRING, "e", 7, bytes -> contents.add(new String(bytes, UTF_8)));
              state.prefetch(STRING, "missing", 7, bytes -> contents.add(new String(bytes, UTF_8)));
              state.loadPrefetched();

              for (int i = 0; i < 100; i++) {
                assertThat(state.get(HASH, "e" + i, "a")).isEqualTo("v" + i);
              }
              assertThat(state.get(HASH, "missing", "a")).isNull();
              assertThat(state.getAll(CACHED_HASH, "all")).hasSize(100);
              assertThat(state.get(SORTED_SET, "large", "m99")).isEqualTo(99);
            });

    assertThat(roundTrips).isEqualTo(1);
    assertThat(contents).containsExactly("content", "");
  }

  @Test
  void aReadWithoutPrefetchCostsOneRoundTripOnce() {
    state.put(HASH, "e", "a", "1");
    commitAndClearCache();

    Runnable read = () -> assertThat(state.get(HASH, "e", "a")).isEqualTo("1");

    assertThat(fixture.countRoundTrips(read)).isEqualTo(1);
    assertThat(fixture.countRoundTrips(read)).isZero();
  }

  @Test
  void aWriteAfterAPrefetchIsNotOverwrittenByTheLoad() {
    state.put(HASH, "e", "a", "old");
    commitAndClearCache();

    state.prefetch(HASH, "e", "a");
    state.put(HASH, "e", "a", "new");
    state.loadPrefetched();

    assertThat(state.get(HASH, "e", "a")).isEqualTo("new");
  }

  @Test
  void writesToTablesWithoutIndexesNeedNoRead() {
    long roundTrips =
        fixture.countRoundTrips(
            () -> {
              state.put(HASH, "e", "a", "1");
              state.increment(COUNTERS, "e", "a", 1);
              state.append(STRING, "e", new byte[1]);
              commit();
            });

    assertThat(roundTrips).isEqualTo(1);
  }

  @Test
  void aNewMemberOfAKeyTrackedSinceCreationNeedsNoRead() {
    assertThat(state.get(HASH, "e", "Aa")).isNull();
    state.put(HASH, "e", "Aa", "1");
    commit();

    assertThat(fixture.countRoundTrips(() -> assertThat(state.get(HASH, "e", "new")).isNull()))
        .isZero();
    assertThat(state.get(HASH, "e", "BB")).as("same hashCode as Aa").isNull();
    assertThat(state.get(HASH, "e", "Aa")).isEqualTo("1");
  }

  @Test
  void committedRangesExcludeUncommittedWrites() {
    Map.of("c", 3L, "a", 1L, "d", 4L, "b", 2L)
        .forEach((member, score) -> state.put(SORTED_SET, "e", member, score));
    state.append(STRING, "e", "abcd".getBytes(UTF_8));
    commit();

    state.put(SORTED_SET, "e", "b", null);
    state.append(STRING, "e", "ef".getBytes(UTF_8));

    assertThat(state.readCommittedRange(SORTED_SET, "e", 1, 2))
        .containsExactly(entry("b", 2L), entry("c", 3L));
    assertThat(state.readCommittedRange(STRING, "e", 2, 10)).asString(UTF_8).isEqualTo("cd");
    assertThat(state.readCommittedRange(SORTED_SET, "missing", 0, 2)).isEmpty();
    assertThat(state.readCommittedRange(STRING, "missing", 0, 2)).isEmpty();
  }

  @Test
  void scoresAreExactBelowTwoToThe53() {
    long maxScore = (1L << 53) - 1;
    state.put(SORTED_SET, "e", "max", maxScore);
    state.put(SORTED_SET, "e", "min", -maxScore);
    commitAndClearCache();

    assertThat(state.get(SORTED_SET, "e", "max")).isEqualTo(maxScore);
    assertThat(state.get(SORTED_SET, "e", "min")).isEqualTo(-maxScore);
  }

  @Test
  void anIndexFollowsScoreChanges() {
    state.put(PLAYERS, SHARD, "ana", new TestPlayer("red", 1));
    state.put(PLAYERS, SHARD, "bo", new TestPlayer("red", 2));
    commitAndClearCache();

    state.put(PLAYERS, SHARD, "ana", new TestPlayer("red", 5));
    commit();

    assertThat(fixture.readSortedSet(BY_TEAM, "red")).isEqualTo(Map.of("ana", 5L, "bo", 2L));
    assertThat(fixture.readSortedSet(BY_POINTS, SHARD)).isEqualTo(Map.of("ana", 5L, "bo", 2L));
  }

  @Test
  void anIndexEntryMovesBetweenEntityIds() {
    state.put(PLAYERS, SHARD, "ana", new TestPlayer("red", 1));
    commitAndClearCache();

    state.put(PLAYERS, SHARD, "ana", new TestPlayer("green", 1));
    state.put(PLAYERS, SHARD, "ana", new TestPlayer("blue", 1));

    assertThat(fixture.countCommands("zadd", this::commit)).as("BY_POINTS is unchanged").isOne();
    assertThat(fixture.readSortedSet(BY_TEAM, "red")).isEmpty();
    assertThat(fixture.readSortedSet(BY_TEAM, "green")).isEmpty();
    assertThat(fixture.readSortedSet(BY_TEAM, "blue")).isEqualTo(Map.of("ana", 1L));
  }

  @Test
  void anIndexEntryIsRemovedWithItsValueOrItsEntityId() {
    state.put(PLAYERS, SHARD, "ana", new TestPlayer("red", 1));
    state.put(PLAYERS, SHARD, "bo", new TestPlayer("red", 2));
    commitAndClearCache();

    state.put(PLAYERS, SHARD, "ana", null);
    state.put(PLAYERS, SHARD, "bo", new TestPlayer(null, 2));
    commit();

    assertThat(fixture.readSortedSet(BY_TEAM, "red")).isEmpty();
    assertThat(fixture.readSortedSet(BY_POINTS, SHARD)).isEqualTo(Map.of("bo", 2L));
  }

  @Test
  void aCounterThatReachesZeroIsRemoved() {
    Map.of("decremented", 2L, "incremented", -2L, "negative", 1L)
        .forEach((member, amount) -> state.increment(COUNTERS, "e", member, amount));
    commit();

    state.increment(COUNTERS, "e", "decremented", -2);
    state.increment(COUNTERS, "e", "negative", -3);
    state.increment(COUNTERS, "e", "canceled", 1);
    state.increment(COUNTERS, "e", "canceled", -1);
    commit();
    assertThat(fixture.readSortedSet(COUNTERS, "e"))
        .isEqualTo(Map.of("incremented", -2L, "negative", -2L));

    state.increment(COUNTERS, "e", "incremented", 2);
    commit();
    assertThat(fixture.readSortedSet(COUNTERS, "e")).isEqualTo(Map.of("negative", -2L));
  }

  @Test
  void appendsAreConcatenatedAndReplaceOverwritesCommittedContent() {
    state.append(STRING, "e", "a".getBytes(UTF_8));
    state.append(STRING, "e", "b".getBytes(UTF_8));
    commit();
    state.append(STRING, "e", "c".getBytes(UTF_8));
    commit();
    assertThat(fixture.readString(STRING, "e")).isEqualTo("abc");

    state.replace(STRING, "e", "x".getBytes(UTF_8));
    state.append(STRING, "e", "y".getBytes(UTF_8));
    commit();
    assertThat(fixture.readString(STRING, "e")).isEqualTo("xy");
  }

  @Test
  void binaryContentIsStoredUnchanged() {
    byte[] content = new byte[256];
    for (int i = 0; i < content.length; i++) {
      content[i] = (byte) i;
    }
    state.append(STRING, "e", content);
    commit();

    assertThat(state.readCommittedRange(STRING, "e", 0, 256)).isEqualTo(content);
  }

  @Test
  void aStringThatCrossesTheTrimIntervalIsTrimmedByTheNextCommit() {
    state.replace(STRING, "replaced", "no length in the reply".getBytes(UTF_8));
    state.append(TRIMMED_STRING, "short", "012345678".getBytes(UTF_8));
    state.append(TRIMMED_STRING, "long", "0123456789ab".getBytes(UTF_8));
    commit();
    state.append(TRIMMED_STRING, "long", "c".getBytes(UTF_8));
    commit();

    assertThat(fixture.readString(TRIMMED_STRING, "short")).isEqualTo("012345678");
    assertThat(fixture.readString(TRIMMED_STRING, "long")).isEqualTo("89abc");
  }

  @Test
  void aStringThatGrowsInTheCommitOfItsTrimIsTrimmedAgain() {
    state.append(TRIMMED_STRING, "e", "0123456789ab".getBytes(UTF_8));
    commit();
    state.append(TRIMMED_STRING, "e", "0123456789tail".getBytes(UTF_8));
    commit();
    commit();

    assertThat(fixture.readString(TRIMMED_STRING, "e")).isEqualTo("tail");
  }

  @Test
  void everyStringIsTrimmedWhenTrimmingSpansSeveralCommits() {
    for (int i = 0; i < 12; i++) {
      state.append(TRIMMED_STRING, "e" + i, ("x".repeat(1 << 20) + "tail").getBytes(UTF_8));
    }
    commit();
    commit();

    for (int i = 0; i < 12; i++) {
      assertThat(state.readCommittedRange(TRIMMED_STRING, "e" + i, 0, 10))
          .asString(UTF_8)
          .isEqualTo("tail");
    }
  }

  @Test
  void cachedValuesSurviveACommitOnlyWithinTheBudget() {
    assertThat(countRoundTripsToReadBack(LARGE_CACHE_BYTES)).isZero();
    assertThat(countRoundTripsToReadBack(1024)).isPositive();
  }

  private long countRoundTripsToReadBack(long cacheBytes) {
    state = fixture.startGeneration(cacheBytes);
    for (int i = 0; i < 100; i++) {
      state.put(CACHED_HASH, "e" + i % 10, "f" + i, "v" + i);
    }
    commit();
    return fixture.countRoundTrips(
        () -> {
          for (int i = 0; i < 100; i++) {
            assertThat(state.get(CACHED_HASH, "e" + i % 10, "f" + i)).isEqualTo("v" + i);
          }
        });
  }

  @Test
  void commitsAndLoadsMayExceedLuaUnpackLimit() {
    Map<String, Long> scores = new HashMap<>();
    for (long i = 1; i <= 10_001; i++) {
      scores.put("m" + i, i);
    }
    scores.forEach(
        (member, score) -> {
          state.put(HASH, "e", member, member);
          state.put(SORTED_SET, "e", member, score);
          state.increment(COUNTERS, "e", member, score);
        });
    assertThat(fixture.countRoundTrips(this::commit)).as("one atomic script").isOne();
    assertThat(fixture.readSortedSet(COUNTERS, "e")).isEqualTo(scores);

    state = fixture.claimShard(LARGE_CACHE_BYTES);
    state.put(SORTED_SET, "e", "m1", 0L);
    scores.put("m1", 0L);
    assertThat(collectMembers("e")).isEqualTo(scores);
    scores.keySet().forEach(member -> state.prefetch(HASH, "e", member));
    state.loadPrefetched();
    for (String member : scores.keySet()) {
      assertThat(state.get(HASH, "e", member)).isEqualTo(member);
      state.put(HASH, "e", member, null);
      state.put(SORTED_SET, "e", member, null);
    }
    commit();
    assertThat(fixture.readHash(HASH, "e")).isEmpty();
    assertThat(fixture.readSortedSet(SORTED_SET, "e")).isEmpty();
  }

  @Test
  void prefetchingLargeValuesStopsAtTheByteLimitAndRequestsACommit() {
    String value = "x".repeat(60_000);
    for (int i = 0; i < 200; i++) {
      state.put(ShardFixture.LARGE_HASH, "e", "m" + i, value);
    }
    assertThat(state.isCommitDue(0)).isTrue();
    commit();
    state = fixture.claimShard(1 << 20);
    long loadedCount =
        fixture.countCommands(
            "hget",
            () -> {
              for (int i = 0; i < 200; i++) {
                state.prefetch(ShardFixture.LARGE_HASH, "e", "m" + i);
              }
              state.loadPrefetched();
            });
    assertThat(loadedCount).isBetween(10L, 30L);
    assertThat(state.get(ShardFixture.LARGE_HASH, "e", "m0")).isEqualTo(value);
    assertThat(state.isCommitDue(0)).isFalse();
    assertThat(state.get(ShardFixture.LARGE_HASH, "e", "m199")).isEqualTo(value);
    assertThat(state.isCommitDue(0)).isTrue();
  }

  @Test
  void evictionRetainsRecentlyUsedMembers() {
    state = fixture.startGeneration(200_000);
    state.put(CACHED_HASH, "e", "hot", "1");
    for (int i = 0; i < 5000; i++) {
      state.put(CACHED_HASH, "e", "cold" + i, "1");
      if (i % 100 == 0) {
        commit();
        assertThat(fixture.countRoundTrips(() -> state.get(CACHED_HASH, "e", "hot"))).isZero();
      }
    }
    assertThat(fixture.countRoundTrips(() -> state.get(CACHED_HASH, "e", "cold0"))).isOne();
  }

  @Test
  void writingADeletedKeyBeforeTheCommitFails() {
    state.delete(HASH, "e");
    assertThatIllegalStateException()
        .isThrownBy(() -> state.put(HASH, "e", "a", "1"))
        .withMessageContaining("between its deletion and the commit");
  }
}
