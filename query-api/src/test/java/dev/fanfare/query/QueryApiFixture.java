package dev.fanfare.query;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Generation;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.graph.FollowSchema;
import dev.fanfare.features.posts.PostBody;
import dev.fanfare.features.posts.PostRelations;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.query.QueryExecutor;
import dev.fanfare.features.timelines.TimelineSchema;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemMapper;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.routes.HttpRejectionCounts;
import dev.fanfare.query.routes.QueryApi;
import dev.fanfare.redis.Redis;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.read.ScoredMember;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.Table;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.store.write.CpuScheduler;
import dev.fanfare.store.write.ShardLease;
import dev.fanfare.store.write.ShardState;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.SharedServers;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Serves the read routes over a real Redis. Tests write through one {@link ShardState} per shard,
 * as a processor does, so the store derives sorted indexes and issues commit tokens.
 *
 * <p>Writes use the feature schemas and bypass the rules, so that a test can create intermediate
 * states, such as an index that still contains a deleted post. They are visible after {@link
 * #commit}. A request with a {@code Public} header is handled as a public read.
 */
final class QueryApiFixture implements AutoCloseable {
  /** Orders by score and then UTF-8 bytes, descending, independently of the code under test. */
  static final Comparator<ScoredMember> RANKING_ORDER =
      Comparator.comparingLong(ScoredMember::score)
          .thenComparing(entry -> entry.member().getBytes(UTF_8), Arrays::compareUnsigned)
          .reversed();

  private static final Vertx VERTX = Vertx.vertx();
  private static final long CACHE_BYTES_PER_SHARD = 1 << 20;

  final NamespaceStore store;
  final ApiClient client;
  private final Redis redis;
  private final HttpServer server;
  private final Map<Integer, ShardState> shardStates = new HashMap<>();
  private Generation generation;

  QueryApiFixture() {
    this(SharedServers.getRedisUri(), Map.of());
  }

  QueryApiFixture(String redisUri, Map<Setting, String> settings) {
    redis = Redis.connect(redisUri);
    store = new NamespaceStore(redis, SharedServers.newNamespace());

    generation = new Generation(store.getNamespace(), "g1", new Settings(settings));
    store.publishGeneration(1, generation);
    Router router = Router.router(VERTX);
    HeapBudget heapBudget = HeapBudget.ofMaxHeap();
    new QueryApi(new QueryExecutor(store), new StatusQuery(store), heapBudget)
        .mount(
            router,
            () -> new HttpRejectionCounts(Map.of(), Map.of()),
            (ctx, isPublic) -> ctx.request().headers().contains("Public"));
    RequestParameters.disablePathNormalization(router);
    router
        .route()
        .failureHandler(
            ctx -> {
              ProblemException problem = ProblemMapper.toProblem(ctx.failure());
              ctx.response().setStatusCode(problem.getStatus()).end(problem.toString());
            });
    server = VERTX.createHttpServer().requestHandler(router).listen(0, "127.0.0.1").await();
    client = ApiClient.of(server.actualPort());
  }

  Generation getGeneration() {
    return generation;
  }

  /** Directs later writes to a new, empty generation, without publishing it to readers. */
  void startNewGeneration() {
    generation = new Generation(store.getNamespace(), generation.id() + "x", generation.settings());
    shardStates.clear();
  }

  int computeShard(String partitionKey) {
    return generation.settings().computeShard(partitionKey);
  }

  /** Returns the writable state of {@code shard}, and claims the shard's lease on first use. */
  ShardState getShardState(int shard) {
    return shardStates.computeIfAbsent(shard, this::claimShard);
  }

  /** Returns the writable state of the shard that stores {@code partitionKey}. */
  ShardState getShardState(String partitionKey) {
    return getShardState(computeShard(partitionKey));
  }

  private ShardState claimShard(int shard) {
    // One thread writes all shards, so leases that shared a scheduler would deadlock on its permit.
    ShardLease lease = new ShardLease(store, generation, shard, new CpuScheduler(1).createPermit());
    lease.claim();
    return new ShardState(
        lease,
        FeatureRegistry.of(Features.ALL).getSchema(),
        generation.settings(),
        CACHE_BYTES_PER_SHARD);
  }

  /**
   * Sets {@code name} to {@code value}, or removes it if {@code value} is null. The partition key
   * is {@code entityId}, or {@code name} if {@code entityId} is {@link KeyFamily#SHARD}.
   */
  <V> void put(Table<V> table, String entityId, String name, V value) {
    getShardState(entityId.equals(SHARD) ? name : entityId).put(table, entityId, name, value);
  }

  /** Commits every shard, including unchanged ones. */
  void commit() {
    for (int shard = 0; shard < generation.settings().getShardCount(); shard++) {
      getShardState(shard).commit(Checkpoint.START);
    }
  }

  /** Simulates data loss in Redis by deleting {@code key} immediately, bypassing the store. */
  void simulateKeyLoss(byte[] key) {
    assertThat(store.getConnection().getCommands().del(key).toCompletableFuture().join()).isOne();
  }

  PostState putPost(Post post, long timeMillis, long upvotes) {
    PostState state =
        new PostState(
            post.user(),
            timeMillis,
            PostState.of(post, timeMillis, 0).groups(),
            List.of(),
            upvotes,
            0,
            false,
            upvotes,
            0,
            0,
            0,
            false,
            false,
            0,
            PostRelations.NONE);
    PostBody body = PostBody.of(post, Settings.DEFAULTS);
    put(PostSchema.BODIES, SHARD, post.post(), body);
    put(PostSchema.STATES, SHARD, post.post(), state);
    put(TimelineSchema.AUTHORED, post.user(), post.post(), timeMillis);
    return state;
  }

  void deletePost(String author, String postId) {
    put(PostSchema.STATES, SHARD, postId, PostState.DELETED);
    put(PostSchema.BODIES, SHARD, postId, null);
    put(TimelineSchema.AUTHORED, author, postId, null);
  }

  void putFollow(String user, String target, long timeMillis) {
    put(FollowSchema.FOLLOWING, user, target, timeMillis);
    put(FollowSchema.FOLLOWERS, target, user, timeMillis);
  }

  /**
   * Fetches the items of all pages from {@code cursor} onward, or from the first page if it is
   * null. {@code target} must already have a query string.
   */
  List<JsonNode> fetchAllItems(String target, String cursor) {
    List<JsonNode> items = new ArrayList<>();
    String next = cursor;
    do {
      JsonNode page = client.getJson(next == null ? target : target + "&cursor=" + next);
      page.get("items").forEach(items::add);
      next = page.get("next").textValue();
    } while (next != null);
    return items;
  }

  List<JsonNode> fetchAllItems(String target) {
    return fetchAllItems(target, null);
  }

  static List<String> extractField(Iterable<JsonNode> items, String field) {
    List<String> values = new ArrayList<>();
    items.forEach(item -> values.add(item.get(field).asText()));
    return values;
  }

  @Override
  public void close() {
    server.close().await();
    redis.close();
  }
}
