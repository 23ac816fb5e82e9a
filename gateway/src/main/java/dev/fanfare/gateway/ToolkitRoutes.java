package dev.fanfare.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.fanfare.events.Json;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import dev.fanfare.gateway.http.ConcurrencyLimiter;
import dev.fanfare.gateway.http.RequestBodyReader;
import dev.fanfare.gateway.http.RequestMemoryBudget;
import dev.fanfare.query.http.PageParameters;
import dev.fanfare.query.http.Pagination;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ProblemWriter;
import dev.fanfare.query.http.RequestParameters;
import dev.fanfare.query.http.Responses;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.toolkit.Cache;
import dev.fanfare.toolkit.Call;
import dev.fanfare.toolkit.Declined;
import dev.fanfare.toolkit.Lists;
import dev.fanfare.toolkit.Toolkit;
import dev.fanfare.toolkit.Value;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The toolkit's HTTP handlers, one method per route. */
final class ToolkitRoutes {
  private static final int MAX_BODY_BYTES = 4 * Value.MAX_BYTES;
  private static final Duration DEFAULT_SESSION_TTL = Duration.ofMinutes(30);
  private static final Duration DEFAULT_LOCK_TTL = Duration.ofSeconds(30);

  private final Toolkit toolkit;
  private final RequestBodyReader bodyReader;
  private final ConcurrencyLimiter waitLimiter;
  private final RequestMemoryBudget responseBudget;

  ToolkitRoutes(
      Toolkit toolkit,
      RequestBodyReader bodyReader,
      ConcurrencyLimiter waitLimiter,
      HeapBudget heapBudget) {
    responseBudget =
        new RequestMemoryBudget("unsent responses", heapBudget.getToolkitResponseBytes());
    this.toolkit = toolkit;
    this.bodyReader = bodyReader;
    this.waitLimiter = waitLimiter;
  }

  void getCached(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    String key = parameters.getPathName("key");
    respondWithValue(
        ctx, parameters, toolkit.cache().get(key), () -> createMissingValueProblem(key));
  }

  void putCached(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    String key = parameters.getPathName("key");
    Duration ttl = parseTtl(parameters);
    readValueBody(
        ctx, value -> toolkit.cache().put(key, value, ttl), done -> Responses.sendEmpty(ctx, 204));
  }

  void patchCached(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    String key = parameters.getPathName("key");
    Duration ttl = parseTtl(parameters);
    readValueBody(
        ctx,
        fields -> toolkit.cache().patch(key, fields, ttl),
        respondNoContentOrThrow(ctx, () -> createMissingValueProblem(key)));
  }

  void deleteCached(RoutingContext ctx) {
    String key = new RequestParameters(ctx).getPathName("key");
    Responses.respondWhenComplete(
        ctx, toolkit.cache().delete(key), done -> Responses.sendEmpty(ctx, 204));
  }

  void getAllCached(RoutingContext ctx) {
    List<String> keys = new RequestParameters(ctx).getNames("key", Cache.MAX_KEYS_PER_CALL);
    if (keys.isEmpty()) {
      throw ProblemException.invalidParameter(
          "key", "is required, once for each value: ?key=a&key=b");
    }
    respondWithinBudget(
        ctx,
        toolkit.cache().getAll(keys),
        values -> {
          Map<String, RawValue> json = new LinkedHashMap<>();
          values.forEach((key, value) -> json.put(key, toRawJson(value)));
          return Json.write(json);
        });
  }

  void putAllCached(RoutingContext ctx) {
    Duration ttl = parseTtl(new RequestParameters(ctx));
    bodyReader.readBody(
        ctx,
        MAX_BODY_BYTES,
        Runnable::run,
        body ->
            toolkit.cache().putAll(Value.parseMap(body.toBytes(), Cache.MAX_KEYS_PER_CALL), ttl),
        done -> Responses.sendEmpty(ctx, 204));
  }

  void createSession(RoutingContext ctx) {
    Duration ttl =
        new RequestParameters(ctx).getDuration("ttl", DEFAULT_SESSION_TTL, Toolkit.MAX_TTL);
    Call call = createCall(ctx);
    readValueBody(
        ctx,
        object -> toolkit.sessions().create(object, ttl, call),
        id -> {
          ctx.response().putHeader(HttpHeaders.LOCATION, "/v1/sessions/" + id);
          sendRawJson(ctx, 201, "{\"id\":\"" + id + "\"}");
        });
  }

  void getSession(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    respondWithValue(
        ctx,
        parameters,
        toolkit.sessions().get(parameters.getPathName("id")),
        ToolkitRoutes::createMissingSessionProblem);
  }

  void patchSession(RoutingContext ctx) {
    String id = new RequestParameters(ctx).getPathName("id");
    readValueBody(
        ctx,
        fields -> toolkit.sessions().patch(id, fields),
        respondNoContentOrThrow(ctx, ToolkitRoutes::createMissingSessionProblem));
  }

  void deleteSession(RoutingContext ctx) {
    String id = new RequestParameters(ctx).getPathName("id");
    Responses.respondWhenComplete(
        ctx, toolkit.sessions().delete(id), done -> Responses.sendEmpty(ctx, 204));
  }

  void acquireLock(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    String name = parameters.getPathName("name");
    Duration ttl = parameters.getDuration("ttl", DEFAULT_LOCK_TTL, Toolkit.MAX_TTL);
    Duration wait = parseWaitAndAcquirePermit(ctx, parameters);
    respondOrCancel(
        ctx,
        toolkit.locks().acquire(name, ttl, wait, createCall(ctx)),
        lease ->
            Responses.sendJson(
                ctx,
                200,
                lease.orElseThrow(
                    () ->
                        new ProblemException(
                            409, "lock_held", "the lock " + Refusal.quote(name) + " is held"))));
  }

  void extendLock(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    Duration ttl = parameters.getDuration("ttl", DEFAULT_LOCK_TTL, Toolkit.MAX_TTL);
    Responses.respondWhenComplete(
        ctx,
        toolkit
            .locks()
            .extend(parameters.getPathName("name"), parameters.getPathName("token"), ttl),
        respondNoContentOrThrow(ctx, ToolkitRoutes::createNotHolderProblem));
  }

  void releaseLock(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    Responses.respondWhenComplete(
        ctx,
        toolkit.locks().release(parameters.getPathName("name"), parameters.getPathName("token")),
        respondNoContentOrThrow(ctx, ToolkitRoutes::createNotHolderProblem));
  }

  void pushItem(RoutingContext ctx) {
    String name = new RequestParameters(ctx).getPathName("name");
    Call call = createCall(ctx);
    readValueBody(
        ctx,
        value -> toolkit.lists().push(name, value, call),
        length -> sendRawJson(ctx, 200, "{\"length\":" + length + "}"));
  }

  void popItem(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    String name = parameters.getPathName("name");
    Lists.From from = parameters.getEnum("from", Lists.From.OLDEST);
    Duration wait = parseWaitAndAcquirePermit(ctx, parameters);
    respondOrCancel(
        ctx,
        toolkit.lists().pop(name, from, wait, createCall(ctx)),
        popped ->
            popped.ifPresentOrElse(
                value -> sendRawJson(ctx, 200, "{\"value\":" + value + "}"),
                () -> Responses.sendEmpty(ctx, 204)));
  }

  void listItems(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    PageParameters requested = PageParameters.from(parameters);
    String name = parameters.getPathName("name");
    respondWithinBudget(
        ctx,
        toolkit.lists().page(name, requested.cursor(), requested.offset(), requested.limit()),
        page ->
            Pagination.writePageJson(
                page.items().stream().map(ToolkitRoutes::toRawJson).toList(),
                page.next(),
                Map.of("total", page.total())));
  }

  /** Responds to a {@link Declined} toolkit call, and passes other failures to the next handler. */
  static void handleFailure(RoutingContext ctx) {
    if (ctx.failure() != null && Futures.unwrapCause(ctx.failure()) instanceof Declined declined) {
      int status =
          switch (declined.reason()) {
            case INVALID_PARAMETER, MALFORMED -> 400;
            case NOT_AN_OBJECT -> 409;
            case TOO_LARGE -> 413;
            case IDEMPOTENCY_KEY_REUSED -> 422;
          };
      String code = declined.reason().name().toLowerCase(Locale.ROOT);
      ProblemWriter.sendProblem(
          ctx.request(), new ProblemException(status, code, String.valueOf(declined.getMessage())));
    } else {
      ctx.next();
    }
  }

  void allocateSerials(RoutingContext ctx) {
    RequestParameters parameters = new RequestParameters(ctx);
    int count = parameters.getInt("count", 1, 1, (int) Limits.MAX_AMOUNT);
    Responses.respondWhenComplete(
        ctx,
        toolkit.serials().take(parameters.getPathName("name"), count, createCall(ctx)),
        block -> Responses.sendJson(ctx, 200, block));
  }

  private <T> void readValueBody(
      RoutingContext ctx, Function<Value, CompletableFuture<T>> operation, Consumer<T> responder) {
    bodyReader.readBody(
        ctx,
        MAX_BODY_BYTES,
        Runnable::run,
        body -> operation.apply(Value.parse(body.toBytes())),
        responder);
  }

  /**
   * Responds with the result of {@code future}, or cancels it if the client disconnects. Both
   * happen on this event loop, so an earlier disconnect always cancels before the result is
   * consumed.
   */
  private static <T> void respondOrCancel(
      RoutingContext ctx, CompletableFuture<T> future, Consumer<T> responder) {
    ctx.addEndHandler(ended -> future.cancel(false));
    Responses.respondWhenComplete(ctx, future, responder);
  }

  private Duration parseWaitAndAcquirePermit(RoutingContext ctx, RequestParameters parameters) {
    Duration wait = parameters.getDuration("wait", Duration.ZERO, Toolkit.MAX_WAIT);
    if (!wait.isZero()) {
      waitLimiter.acquirePermit(ctx);
    }
    return wait;
  }

  private void respondWithValue(
      RoutingContext ctx,
      RequestParameters parameters,
      CompletableFuture<Optional<Value>> found,
      Supplier<ProblemException> notFoundSupplier) {
    String fields = parameters.getText("fields");
    respondWithinBudget(
        ctx,
        found,
        stored -> {
          Value value = stored.orElseThrow(notFoundSupplier);
          Value projection =
              fields == null ? value : value.pick(Set.copyOf(List.of(fields.split(",", -1))));
          return projection.toBytes();
        });
  }

  /**
   * Responds with the rendered result of {@code read}, which counts against {@link #responseBudget}
   * from Redis's reply until it is written to the socket. Redis can fill the heap faster than an
   * event loop drains it.
   */
  private <T> void respondWithinBudget(
      RoutingContext ctx, CompletableFuture<T> read, Function<T, byte[]> render) {
    RequestMemoryBudget.Reservation reservation = responseBudget.new Reservation();
    Responses.respondWhenComplete(
        ctx,
        read.thenApply(
            found -> {
              byte[] json = render.apply(found);
              reservation.acquire(json.length);
              return json;
            }),
        json -> Responses.sendJson(ctx, 200, json).onComplete(sent -> reservation.releaseAll()),
        reservation::releaseAll);
  }

  private static Consumer<Boolean> respondNoContentOrThrow(
      RoutingContext ctx, Supplier<ProblemException> problemSupplier) {
    return done -> {
      if (!done) {
        throw problemSupplier.get();
      }
      Responses.sendEmpty(ctx, 204);
    };
  }

  private static void sendRawJson(RoutingContext ctx, int status, String json) {
    Responses.sendJson(ctx, status, json.getBytes(UTF_8));
  }

  private static Call createCall(RoutingContext ctx) {
    return new Call(
        ctx.request().getHeader("Idempotency-Key"), Responses.getEventLoopExecutor(ctx));
  }

  private static @Nullable Duration parseTtl(RequestParameters parameters) {
    return parameters.getDuration("ttl", Toolkit.MAX_TTL);
  }

  private static RawValue toRawJson(Value value) {
    return new RawValue(value.toString());
  }

  private static ProblemException createMissingValueProblem(String key) {
    return ProblemException.notFound("the cache has no value for " + Refusal.quote(key));
  }

  private static ProblemException createMissingSessionProblem() {
    return ProblemException.notFound("there is no such session; it may have expired");
  }

  private static ProblemException createNotHolderProblem() {
    return new ProblemException(
        409, "not_holder", "this token does not hold the lock; it may have expired");
  }
}
