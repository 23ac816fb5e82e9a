package dev.fanfare.store.write;

import static dev.fanfare.store.write.ShardFixture.COUNTERS;
import static dev.fanfare.store.write.ShardFixture.HASH;
import static dev.fanfare.store.write.ShardFixture.LARGE_CACHE_BYTES;
import static dev.fanfare.store.write.ShardFixture.STRING;
import static dev.fanfare.store.write.ShardFixture.createCheckpoint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanfare.redis.Redis;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.Heartbeat;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.schema.Codec;
import dev.fanfare.testkit.servers.FaultInjectingProxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ShardLeaseTest {
  @AutoClose private static final ShardFixture fixture = new ShardFixture();

  private final ShardState state = fixture.startGeneration(LARGE_CACHE_BYTES);

  private static void incrementAndCommit(ShardState writer, long offset) {
    writer.increment(COUNTERS, "e", "a", 1);
    writer.commit(createCheckpoint(offset));
  }

  /** Asserts that exactly {@code count} calls of {@link #incrementAndCommit} took effect. */
  private static void assertCommitted(long count) {
    assertThat(fixture.readSortedSet(COUNTERS, "e")).isEqualTo(Map.of("a", count));
    assertThat(fixture.fetchMetadata().checkpoint()).isEqualTo(createCheckpoint(count));
  }

  @Test
  void aClaimReturnsTheLastCommittedCheckpoint() {
    assertThat(fixture.fetchMetadata().checkpoint()).isEqualTo(Checkpoint.START);
    state.commit(createCheckpoint(7));

    var metadata = fixture.createLease(fixture.store).claim();

    assertThat(metadata.checkpoint()).isEqualTo(createCheckpoint(7));
    assertThat(metadata.haltReason()).isNull();
  }

  @Test
  void aClaimFencesReadsAndCommitsOfThePreviousOwner() {
    incrementAndCommit(state, 1);

    ShardState successor = fixture.claimShard(LARGE_CACHE_BYTES);

    assertThatThrownBy(() -> incrementAndCommit(state, 9)).isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> state.get(HASH, "e", "a")).isInstanceOf(FencedException.class);
    assertCommitted(1);
    incrementAndCommit(successor, 2);
    assertCommitted(2);
  }

  @Test
  void restoringAnOlderSnapshotFencesTheOwner() {
    ShardLease lease = fixture.createLease(fixture.store);
    ShardState writer = ShardFixture.claimShard(lease, LARGE_CACHE_BYTES);
    incrementAndCommit(writer, 1);
    byte[] snapshot = fixture.server.takeSnapshot();
    incrementAndCommit(writer, 2);

    fixture.server.restoreSnapshot(snapshot);

    assertThatThrownBy(lease::checkNotFenced).isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> incrementAndCommit(writer, 3)).isInstanceOf(FencedException.class);
    assertCommitted(1);
  }

  @Test
  void aRetiredGenerationRejectsCommitsAndClaims() {
    incrementAndCommit(state, 1);

    fixture.store.retireGeneration(fixture.generation);

    assertThatThrownBy(() -> incrementAndCommit(state, 2)).isInstanceOf(FencedException.class);
    assertThatThrownBy(fixture.createLease(fixture.store)::claim)
        .isInstanceOf(FencedException.class)
        .hasMessageContaining("retired");
    assertCommitted(1);
  }

  @Test
  void aHaltedShardRejectsCommitsAndRetainsItsFirstReason() {
    incrementAndCommit(state, 1);

    fixture.store.haltShard(fixture.generation, 0, "first").join();
    fixture.store.haltShard(fixture.generation, 0, "second").join();

    assertThatThrownBy(() -> incrementAndCommit(state, 2)).isInstanceOf(FencedException.class);
    assertThat(fixture.createLease(fixture.store).claim().haltReason()).isEqualTo("first");
    assertCommitted(1);
  }

  @Test
  void aCommitRetriedAfterALostReplyIsAppliedOnce() {
    try (FaultInjectingProxy proxy = FaultInjectingProxy.start(fixture.server.getUri());
        Redis redis = Redis.connect(proxy.getUri());
        NamespaceStore store = new NamespaceStore(redis, fixture.store.getNamespace())) {
      ShardState writer = ShardFixture.claimShard(fixture.createLease(store), LARGE_CACHE_BYTES);
      incrementAndCommit(writer, 1);

      proxy.dropReplyTo("ZINCRBY");
      writer.append(STRING, "e", "once".getBytes(UTF_8));
      incrementAndCommit(writer, 2);

      assertThat(proxy.getDroppedReplyCount()).isOne();
      assertCommitted(2);
      assertThat(fixture.readString(STRING, "e")).isEqualTo("once");
      incrementAndCommit(writer, 3);
      assertCommitted(3);
    }
  }

  @Test
  void aPartiallyAppliedCommitHaltsTheShardAtTheOldCheckpoint() {
    state.commit(createCheckpoint(1));
    fixture.server.execute(
        "SET", Codec.TEXT.decode(fixture.getKeys().getKey(COUNTERS, "e")), "wrong type");

    state.put(HASH, "e", "a", "1");
    assertThatThrownBy(() -> incrementAndCommit(state, 2)).isInstanceOf(FencedException.class);

    var metadata = fixture.createLease(fixture.store).claim();
    assertThat(metadata.checkpoint()).isEqualTo(createCheckpoint(1));
    assertThat(metadata.haltReason()).contains("partially applied", "fanfare rebuild");
  }

  @Test
  void aCommitIsRetriedWithoutWritingWhileRedisIsOutOfMemory() {
    ShardLease lease = fixture.createLease(fixture.store);
    ShardState writer = ShardFixture.claimShard(lease, LARGE_CACHE_BYTES);
    incrementAndCommit(writer, 1);

    fixture.server.execute("CONFIG", "SET", "maxmemory", "1");
    CompletableFuture<Void> commit =
        CompletableFuture.runAsync(() -> incrementAndCommit(writer, 2));
    try {
      await().untilAsserted(() -> assertThat(lease.getLastError()).contains("OOM"));
      assertCommitted(1);
    } finally {
      fixture.server.execute("CONFIG", "SET", "maxmemory", "0");
    }

    commit.join();
    assertCommitted(2);
    assertThat(lease.getLastError()).isNull();
    assertThat(lease.getCommitCount()).isEqualTo(2);
  }

  @Test
  void onlyTheOwnerWritesOrDeletesTheHeartbeat() {
    ShardLease zombie = fixture.createLease(fixture.store);
    zombie.claim();
    ShardLease owner = fixture.createLease(fixture.store);
    owner.claim();
    String key = Codec.TEXT.decode(fixture.getKeys().getHeartbeatKey());

    owner.writeHeartbeat(new Heartbeat("current", Heartbeat.Lag.NONE, 0, 0, null)).join();
    zombie.writeHeartbeat(new Heartbeat("zombie", Heartbeat.Lag.NONE, 0, 0, null)).join();
    zombie.writeHeartbeat(null).join();

    assertThat(fixture.server.execute("GET", key)).contains("current");
    assertThat(Long.parseLong(fixture.server.execute("PTTL", key))).isPositive();
    owner.writeHeartbeat(null).join();
    assertThat(fixture.server.execute("EXISTS", key)).isEqualTo("0");
  }
}
