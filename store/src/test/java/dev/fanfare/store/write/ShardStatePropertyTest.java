package dev.fanfare.store.write;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static dev.fanfare.store.write.ShardFixture.BY_POINTS;
import static dev.fanfare.store.write.ShardFixture.BY_TEAM;
import static dev.fanfare.store.write.ShardFixture.CACHED_HASH;
import static dev.fanfare.store.write.ShardFixture.COUNTERS;
import static dev.fanfare.store.write.ShardFixture.HASH;
import static dev.fanfare.store.write.ShardFixture.PLAYERS;
import static dev.fanfare.store.write.ShardFixture.SORTED_SET;
import static dev.fanfare.store.write.ShardFixture.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.write.ShardFixture.TestPlayer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Applies random operations to a {@link ShardState} and to plain maps, and compares them. */
class ShardStatePropertyTest {
  private static final int OPERATION_COUNT = 6000;

  /** Large enough that keys grow past the size up to which a load returns the complete key. */
  private static final int MEMBER_COUNT = 80;

  private static final List<String> ENTITY_IDS = List.of("a", "{b}:é");
  private static final List<KeyFamily> DELETABLE_FAMILIES =
      List.of(HASH, CACHED_HASH, SORTED_SET, COUNTERS, STRING);

  @AutoClose private static final ShardFixture fixture = new ShardFixture();

  private record ModelKey(KeyFamily family, String entityId) {}

  /** The members of each key, including uncommitted writes. A string is the single member "". */
  private Map<ModelKey, Map<String, Object>> expected = new HashMap<>();

  private Map<ModelKey, Map<String, Object>> committed = Map.of();

  /** Keys deleted since the last commit, which must not be written before the next. */
  private final Set<ModelKey> deletedKeys = new HashSet<>();

  private Random random;
  private ShardState state;

  @ParameterizedTest(name = "seed={0}, cacheBytes={1}")
  @CsvSource({"1, 0", "2, 8000", "3, 40000", "4, 1000000", "5, 1000000"})
  void readsAndCommittedDataMatchPlainMaps(long seed, long cacheBytes) {
    random = new Random(seed);
    state = fixture.startGeneration(cacheBytes);
    for (int i = 0; i < OPERATION_COUNT; i++) {
      int choice = random.nextInt(1000);
      if (choice < 20) {
        commitAndCompare();
      } else if (choice < 23) {
        state = fixture.claimShard(cacheBytes);
        expected = copyModel(committed);
        deletedKeys.clear();
      } else if (choice < 30) {
        ModelKey key = new ModelKey(pickOne(DELETABLE_FAMILIES), pickOne(ENTITY_IDS));
        state.delete(key.family(), key.entityId());
        expected.remove(key);
        deletedKeys.add(key);
      } else if (choice < 700) {
        writeRandomMember();
      } else {
        readRandomMember();
      }
    }
    commitAndCompare();
  }

  private void writeRandomMember() {
    String entityId = pickOne(ENTITY_IDS);
    long number = random.nextInt(-3, 4);
    switch (random.nextInt(6)) {
      case 0 -> putOrRemove(HASH, entityId, "v" + number);
      case 1 -> putOrRemove(CACHED_HASH, entityId, "v" + number);
      case 2 -> putOrRemove(SORTED_SET, entityId, number);
      case 3 -> putOrRemove(PLAYERS, SHARD, new TestPlayer(number == 0 ? null : entityId, number));
      case 4 -> increment(entityId, number);
      default -> append(entityId, number + ",");
    }
  }

  private <V> void putOrRemove(Table<V> table, String entityId, V value) {
    if (isWritable(table, entityId)) {
      String member = pickMember();
      V newValue = random.nextInt(4) == 0 ? null : value;
      state.put(table, entityId, member, newValue);
      getExpected(table, entityId).compute(member, (unused, oldValue) -> newValue);
    }
  }

  private void increment(String entityId, long amount) {
    if (isWritable(COUNTERS, entityId)) {
      String member = "m" + random.nextInt(5);
      state.increment(COUNTERS, entityId, member, amount);
      getExpected(COUNTERS, entityId).merge(member, amount, (a, b) -> (Long) a + (Long) b);
      getExpected(COUNTERS, entityId).remove(member, 0L);
    }
  }

  private void append(String entityId, String suffix) {
    if (isWritable(STRING, entityId)) {
      state.append(STRING, entityId, suffix.getBytes(UTF_8));
      getExpected(STRING, entityId).merge("", suffix, (a, b) -> (String) a + b);
    }
  }

  private void readRandomMember() {
    Table<?> table = pickOne(List.of(HASH, CACHED_HASH, SORTED_SET, PLAYERS));
    String entityId = table.equals(PLAYERS) ? SHARD : pickOne(ENTITY_IDS);
    String member = pickMember();
    Map<String, Object> members = getExpected(table, entityId);
    switch (random.nextInt(20)) {
      case 0 -> state.loadPrefetched();
      case 1, 2, 3, 4 -> state.prefetch(table, entityId, member);
      case 5 -> {
        Map<String, Object> actual = new HashMap<>();
        long size;
        if (table.isSorted()) {
          size = state.forEachMember(SORTED_SET, entityId, actual::put);
        } else {
          actual.putAll(state.getAll(table, entityId));
          size = state.getSize(table, entityId);
        }
        assertThat(actual).as("%s:%s", table.name(), entityId).isEqualTo(members);
        assertThat(size).isEqualTo(members.size());
      }
      default ->
          assertThat((Object) state.get(table, entityId, member))
              .as("%s:%s member %s", table.name(), entityId, member)
              .isEqualTo(members.get(member));
    }
  }

  private void commitAndCompare() {
    state.commit(Checkpoint.START);
    committed = copyModel(expected);
    deletedKeys.clear();

    assertThat(fixture.readHash(PLAYERS, SHARD)).isEqualTo(getExpected(PLAYERS, SHARD));
    assertThat(fixture.readSortedSet(BY_POINTS, SHARD)).isEqualTo(computeIndex(null));
    for (String id : ENTITY_IDS) {
      assertThat(fixture.readHash(HASH, id)).isEqualTo(getExpected(HASH, id));
      assertThat(fixture.readHash(CACHED_HASH, id)).isEqualTo(getExpected(CACHED_HASH, id));
      assertThat(fixture.readSortedSet(SORTED_SET, id)).isEqualTo(getExpected(SORTED_SET, id));
      assertThat(fixture.readSortedSet(COUNTERS, id)).isEqualTo(getExpected(COUNTERS, id));
      assertThat(fixture.readSortedSet(BY_TEAM, id)).isEqualTo(computeIndex(id));
      assertThat(fixture.readString(STRING, id))
          .isEqualTo(getExpected(STRING, id).getOrDefault("", ""));
    }
  }

  /** Returns the points of the players in {@code team}, or of all players if it is null. */
  private Map<String, Long> computeIndex(String team) {
    Map<String, Long> index = new HashMap<>();
    getExpected(PLAYERS, SHARD)
        .forEach(
            (member, value) -> {
              TestPlayer player = (TestPlayer) value;
              if (team == null || team.equals(player.team())) {
                index.put(member, player.points());
              }
            });
    return index;
  }

  private Map<String, Object> getExpected(KeyFamily family, String entityId) {
    return expected.computeIfAbsent(new ModelKey(family, entityId), unused -> new HashMap<>());
  }

  private boolean isWritable(KeyFamily family, String entityId) {
    return !deletedKeys.contains(new ModelKey(family, entityId));
  }

  private static Map<ModelKey, Map<String, Object>> copyModel(
      Map<ModelKey, Map<String, Object>> model) {
    Map<ModelKey, Map<String, Object>> copy = new HashMap<>();
    model.forEach((key, members) -> copy.put(key, new HashMap<>(members)));
    return copy;
  }

  /** Returns a random member. The prefixes "Aa" and "BB" produce pairs with equal hash codes. */
  private String pickMember() {
    return (random.nextBoolean() ? "Aa" : "BB") + random.nextInt(MEMBER_COUNT / 2);
  }

  private <T> T pickOne(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
