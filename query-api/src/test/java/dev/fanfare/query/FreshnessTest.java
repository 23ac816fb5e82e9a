package dev.fanfare.query;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Post;
import dev.fanfare.features.counters.CounterSchema;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.query.Query;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FreshnessTest {
  private final QueryApiFixture fixture = new QueryApiFixture();

  private record CacheableValue(long bytes) implements QueryExecutor.CacheableResult {}

  @AfterEach
  void closeFixture() {
    fixture.close();
  }

  @Test
  void readSeesEveryEarlierCommitDuringConcurrentIdenticalReads() {
    AtomicBoolean done = new AtomicBoolean();
    Runnable readLoop =
        () -> {
          while (!done.get()) {
            fixture.client.getJson("/v1/posts");
          }
        };
    Executor threadPerTask = task -> new Thread(task).start();
    var backgroundReaders =
        Futures.invokeAll(3, i -> CompletableFuture.runAsync(readLoop, threadPerTask));
    try {
      for (int votes = 0; votes < 100; votes++) {
        fixture.putPost(new Post("ana", "p"), 1, votes);
        fixture.commit();
        assertThat(fixture.client.getJson("/v1/posts").at("/items/0/votes").asInt(-1))
            .isEqualTo(votes);
      }
    } finally {
      done.set(true);
      backgroundReaders.join();
    }
  }

  @Test
  void identicalQueriesShareACachedResultUntilAShardCommits() {
    QueryExecutor executor = new QueryExecutor(fixture.store);
    AtomicLong executionCount = new AtomicLong();
    Query<CacheableValue> query =
        queries -> completedFuture(new CacheableValue(executionCount.incrementAndGet()));
    executor.execute(query).join();

    CacheableValue first = executor.executeCached("key", query).join();
    assertThat(executor.executeCached("key", query).join()).isEqualTo(first);
    assertThat(executor.executeCached("other", query).join()).isNotEqualTo(first);
    fixture.commit();
    assertThat(executor.executeCached("key", query).join()).isNotEqualTo(first);
  }

  @Test
  void cachedResultIsNeverStaleForAnyInterleavingOfCommitsAndReads() {
    QueryExecutor executor = new QueryExecutor(fixture.store);
    AtomicLong commitCount = new AtomicLong();
    Random random = new Random(1);
    for (int step = 0; step < 300; step++) {
      if (random.nextBoolean()) {
        fixture.commit();
        commitCount.incrementAndGet();
      }

      CacheableValue result =
          executor
              .executeCached(
                  "key", queries -> completedFuture(new CacheableValue(commitCount.get())))
              .join();

      assertThat(result.bytes()).as("step %d", step).isEqualTo(commitCount.get());
    }
  }

  @Test
  void editAndDeleteInvalidateACachedPost() {
    PostState postState = fixture.putPost(new Post("ana", "p").withTitle("old"), 1, 1);
    fixture.commit();
    assertThat(fixture.client.getJson("/v1/posts/p").get("title").asText()).isEqualTo("old");

    fixture.putPost(new Post("ana", "p").withTitle("new"), 1, 1);
    fixture.put(PostSchema.STATES, SHARD, "p", postState.withNextBodyVersion());
    fixture.commit();
    assertThat(fixture.client.getJson("/v1/posts/p").get("title").asText()).isEqualTo("new");

    fixture.deletePost("ana", "p");
    fixture.commit();
    assertThat(fixture.client.get("/v1/posts/p").status()).isEqualTo(404);
  }

  @Test
  void failureIsNotCached() {
    QueryExecutor executor = new QueryExecutor(fixture.store);
    executor.execute(queries -> completedFuture(0)).join();
    var failed =
        executor.<CacheableValue>executeCached(
            "key", queries -> failedFuture(new IllegalStateException("unavailable")));
    assertThatThrownBy(failed::join).hasRootCauseMessage("unavailable");
    assertThat(
            executor
                .executeCached("key", queries -> completedFuture(new CacheableValue(1)))
                .join()
                .bytes())
        .isOne();
  }

  @Test
  void readsUseANewGenerationImmediatelyAfterItIsPublished() {
    fixture.putPost(new Post("ana", "p").withTitle("old"), 1, 1);
    fixture.commit();
    assertThat(fixture.client.getJson("/v1/posts").at("/items/0/title").asText()).isEqualTo("old");
    fixture.startNewGeneration();
    fixture.putPost(new Post("ana", "p").withTitle("new"), 1, 1);
    fixture.commit();
    assertThat(fixture.client.getJson("/v1/posts").at("/items/0/title").asText()).isEqualTo("old");
    fixture.store.publishGeneration(2, fixture.getGeneration());
    assertThat(fixture.client.getJson("/v1/posts").at("/items/0/title").asText()).isEqualTo("new");
  }

  @Test
  void slowReadIsRetriedIfTheActiveGenerationChanges() {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> switched = new CompletableFuture<>();
    var result =
        new QueryExecutor(fixture.store)
            .execute(
                queries -> {
                  started.complete(null);
                  return switched.thenCompose(done -> queries.counters().fetchCounter("c"));
                });
    started.join();
    fixture.startNewGeneration();
    fixture.put(CounterSchema.VALUES, SHARD, "c", 7L);
    fixture.commit();
    fixture.store.publishGeneration(2, fixture.getGeneration());
    switched.completeOnTimeout(null, 600, TimeUnit.MILLISECONDS).join();
    assertThat(result.join().value()).isEqualTo(7);
  }

  @Test
  void readsAndStatusReportWhyTheNamespaceIsNotReady() {
    JsonNode status = fixture.client.get("/v1/status").parseJson();
    assertThat(status.get("reason").asText()).contains("no processor runs shard 0");
    assertThat(status.get("zone").asText()).isEqualTo("UTC");
    assertThat(status.get("shards")).hasSize(8);

    fixture.simulateKeyLoss(ShardKeys.getActiveGenerationKey(fixture.store.getNamespace()));
    fixture.commit();
    for (String target : List.of("/v1/status", "/v1/posts", "/v1/counters/c")) {
      ApiResponse response = fixture.client.get(target);
      assertThat(response.status()).isEqualTo(503);
      assertThat(response.body()).contains("start `fanfare up`");
    }
  }
}
