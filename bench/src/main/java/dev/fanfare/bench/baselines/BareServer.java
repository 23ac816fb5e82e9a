package dev.fanfare.bench.baselines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.embedded.Ports;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.Json;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Vert.x handlers on Fanfare's paths that send only the matching Redis commands or Kafka record.
 * They read the keys of event.lua and validate nothing.
 */
final class BareServer {
  private static final int PAGE_SIZE = 25;

  private final StatefulRedisConnection<String, String> redis;
  private final KafkaProducer<byte[], byte[]> producer;
  private final String clickTopic;
  private final BaselineEvent event = new BaselineEvent();

  private BareServer(
      RedisClient client, KafkaProducer<byte[], byte[]> producer, String clickTopic) {
    // Every name in the benchmark is ASCII, which is Lettuce's fastest string codec.
    redis = client.connect(StringCodec.ASCII);
    redis.setAutoFlushCommands(false);
    this.producer = producer;
    this.clickTopic = clickTopic;
  }

  /** Starts an event loop for each core, as Fanfare does, each with its own Redis connection. */
  static void start(BaselineConfig config, int port) {
    RedisClient client = RedisClient.create(config.storeUrl());
    client.setOptions(
        ClientOptions.builder()
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .build());
    Map<String, Object> producerConfig =
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            config.kafkaAddress(),
            ProducerConfig.BATCH_SIZE_CONFIG,
            128 << 10,
            ProducerConfig.LINGER_MS_CONFIG,
            1);
    var producer =
        new KafkaProducer<>(producerConfig, new ByteArraySerializer(), new ByteArraySerializer());
    Vertx vertx = Vertx.vertx();
    for (int loop = 0; loop < Runtime.getRuntime().availableProcessors(); loop++) {
      Router router =
          new BareServer(client, producer, config.namespace() + ".clicks").createRouter(vertx);
      Deployable server =
          context -> vertx.createHttpServer().requestHandler(router).listen(port, Ports.LOOPBACK);
      vertx.deployVerticle(server).await();
    }
  }

  private Router createRouter(Vertx vertx) {
    Router router = Router.router(vertx);
    router.get("/v1/posts").handler(context -> sendResponse(context, readPage("ranking")));
    router
        .get("/v1/users/:user/timeline")
        .handler(context -> sendResponse(context, readPage("inbox:" + context.pathParam("user"))));
    router
        .post("/v1/events")
        .handler(
            context ->
                context
                    .request()
                    .body()
                    .onSuccess(body -> sendResponse(context, produceClick(body.getBytes()))));
    return router;
  }

  private static void sendResponse(RoutingContext context, CompletionStage<String> json) {
    Future.fromCompletionStage(json, Vertx.currentContext())
        .onSuccess(
            body ->
                context
                    .response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .end(body))
        .onFailure(context::fail);
  }

  private CompletionStage<String> readPage(String sortedSet) {
    CompletionStage<List<String>> postIds = redis.async().zrevrange(sortedSet, 0, PAGE_SIZE - 1);
    redis.flushCommands();
    return postIds.thenCompose(this::readPosts);
  }

  private CompletionStage<String> readPosts(List<String> postIds) {
    var replies =
        postIds.stream()
            .map(id -> redis.async().hgetall("post:" + id).toCompletableFuture())
            .toList();
    redis.flushCommands();
    return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            unused -> {
              List<Map<String, String>> posts = new ArrayList<>(postIds.size());
              for (int index = 0; index < postIds.size(); index++) {
                posts.add(replies.get(index).join());
                posts.get(index).put("id", postIds.get(index));
              }
              return Json.encode(Map.of("items", posts));
            });
  }

  private CompletionStage<String> produceClick(byte[] json) {
    event.parseJson(json);
    CompletableFuture<String> receipt = new CompletableFuture<>();
    var unused =
        producer.send(
            new ProducerRecord<>(clickTopic, event.subject.getBytes(UTF_8), json),
            (metadata, failure) -> {
              if (failure == null) {
                receipt.complete("{\"accepted\":1}");
              } else {
                receipt.completeExceptionally(failure);
              }
            });
    return receipt;
  }
}
