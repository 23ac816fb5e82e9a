package dev.fanfare.store.write;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static dev.fanfare.store.write.ShardFixture.CACHED_HASH;
import static dev.fanfare.store.write.ShardFixture.LARGE_CACHE_BYTES;
import static dev.fanfare.store.write.ShardFixture.PACKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.MemoryLimiter;
import dev.fanfare.store.read.PackedTableReader;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.read.ShardedPackedReader;
import dev.fanfare.store.schema.PackedTableMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackedTableTest {
  @AutoClose private static final ShardFixture fixture = new ShardFixture();

  private ShardState state = fixture.startGeneration(LARGE_CACHE_BYTES);

  private PackedTableReader<Long> createReader() {
    return new PackedTableReader<>(fixture.store.getConnection(), fixture.getKeys(), PACKED);
  }

  private PackedTableMetadata readMetadata() {
    return PackedTableMetadata.from(
        fixture
            .store
            .getConnection()
            .getCommands()
            .get(fixture.getKeys().getKey(PACKED, SHARD))
            .toCompletableFuture()
            .join());
  }

  @ParameterizedTest(name = "seed={0}, cacheBytes={1}")
  @CsvSource({"1, 0", "2, 60000", "3, 10000000"})
  void entriesMatchPlainMapsAcrossSplitsEvictionsAndRestarts(long seed, long cacheBytes) {
    Random random = new Random(seed);
    state = fixture.startGeneration(cacheBytes);
    PackedTableReader<Long> reader = createReader();
    Map<String, Map<String, Long>> expected = new HashMap<>();
    for (int i = 1; i <= 20_000; i++) {
      int entityNumber = random.nextInt(300);
      String entityId = "é".repeat(entityNumber % 50 == 0 ? 250 : 1) + entityNumber;
      String member = "m" + random.nextInt(40);
      Map<String, Long> members = expected.computeIfAbsent(entityId, unused -> new HashMap<>());
      if (random.nextBoolean()) {
        state.prefetchEntry(PACKED, entityId, member);
      }
      if (random.nextBoolean()) {
        assertThat(state.getEntry(PACKED, entityId, member)).isEqualTo(members.get(member));
      }
      long value = random.nextLong() >> random.nextInt(64);
      state.putEntry(PACKED, entityId, member, value);
      members.put(member, value);
      if (random.nextInt(400) == 0 || i == 20_000) {
        state.commit(Checkpoint.START);
        assertThat(reader.fetchMembers(entityId).join()).isEqualTo(members);
        state = random.nextInt(5) == 0 ? fixture.claimShard(cacheBytes) : state;
      }
    }
    expected.forEach(
        (entityId, members) -> assertThat(reader.fetchMembers(entityId).join()).isEqualTo(members));
    assertThat(readMetadata().bucketCount()).isGreaterThan(50);
  }

  @Test
  void newEntriesNeedAlmostNoReadsAndOneWritePerBucket() {
    state = fixture.startGeneration(1 << 20);
    for (int i = 0; i < 50_000; i++) {
      state.putEntry(PACKED, "user" + i, "post", 1L);
    }
    state.commit(Checkpoint.START);
    long readCount =
        fixture.countCommands(
            "get",
            () -> {
              for (int i = 0; i < 2000; i++) {
                assertThat(state.getEntry(PACKED, "user" + i, "other")).isNull();
                state.putEntry(PACKED, "user" + i, "other", 1L);
              }
            });
    assertThat(readCount).isLessThan(60);
    assertThat(fixture.countCommands("append", () -> state.commit(Checkpoint.START)))
        .isBetween(1L, (long) readMetadata().bucketCount());
  }

  @Test
  void repeatedUpdatesOfOneEntryUseBoundedSpace() {
    for (long i = 0; i < 100_000; i++) {
      state.putEntry(PACKED, "user", "post", i);
      if (i % 100 == 99) {
        state.commit(Checkpoint.START);
      }
    }
    assertThat(state.getEntry(PACKED, "user", "post")).isEqualTo(99_999);
    assertThat(readMetadata().byteCount()).isLessThan(20_000);
    assertThat(readMetadata().bucketCount()).isLessThan(6);
  }

  @Test
  void expiredEntriesAreRemovedOverSeveralCommitsAndARestart() {
    state.put(CACHED_HASH, SHARD, "retained", "");
    for (int i = 0; i < 5000; i++) {
      state.putEntry(PACKED, "user" + i, "retained", 1L);
      state.putEntry(PACKED, "user" + i, "expired", 1L);
    }
    state.commit(Checkpoint.START);
    state.expireEntries(PACKED, 5000);
    state.commit(Checkpoint.START);
    assertThat(readMetadata().entryCount()).isStrictlyBetween(5000L, 10_000L);
    state = fixture.claimShard(LARGE_CACHE_BYTES);
    assertThat(state.getEntry(PACKED, "user1", "retained")).isEqualTo(1);
    for (int i = 0; i < 10; i++) {
      state.commit(Checkpoint.START);
    }
    assertThat(readMetadata().entryCount()).isEqualTo(5000);
    assertThat(createReader().fetchMembers("user4999").join()).isEqualTo(Map.of("retained", 1L));
  }

  @Test
  void sortedReadIsRejectedWhileOthersHoldTheMemoryAndReleasesItsOwn() {
    for (long i = 0; i < 5000; i++) {
      state.putEntry(PACKED, "user", "post" + i, i);
    }
    state.commit(Checkpoint.START);
    GenerationReader reader =
        new GenerationReader(
            fixture.store.getConnection(),
            fixture.generation,
            Runnable::run,
            new HeapBudget(100_000));
    MemoryLimiter limiter = reader.getPageLoadLimiter();
    Supplier<CompletableFuture<List<ScoredMember>>> readNewest =
        () ->
            new ShardedPackedReader<>(reader, PACKED)
                .querySorted("user", value -> value, source -> source.fetchAfter(null, 1));

    long heldBytes = reader.getHeapBudget().getPageLoadBytes();
    limiter.acquire(heldBytes);
    assertThatThrownBy(() -> readNewest.get().join())
        .hasCauseInstanceOf(MemoryLimiter.MemoryLimitExceededException.class);
    limiter.release(heldBytes);

    assertThat(readNewest.get().join()).containsExactly(new ScoredMember(4999, "post4999"));
    assertThat(limiter.getUsedBytes()).isZero();
  }
}
