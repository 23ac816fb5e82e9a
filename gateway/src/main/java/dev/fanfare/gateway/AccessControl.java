package dev.fanfare.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Refusal;
import dev.fanfare.query.http.ProblemException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Verifies bearer keys and applies {@code --public-reads}.
 *
 * <p>No check here parses a path. Each runs in the handler of the route that the router matched, so
 * authorization and routing cannot interpret a path differently.
 */
final class AccessControl {

  private static final String BEARER = "Bearer ";
  private static final String FORWARDED_PREFIX = "X-Forwarded-";

  private final List<byte[]> writeKeys;
  private final List<byte[]> readKeys;
  private final boolean publicReads;

  AccessControl(GatewayOptions options) {
    writeKeys = options.writeKeys().stream().map(key -> key.getBytes(UTF_8)).toList();
    readKeys = options.readKeys().stream().map(key -> key.getBytes(UTF_8)).toList();
    publicReads = options.publicReads();
  }

  /**
   * Rejects a proxied request if there are no keys: the proxy may expose a loopback server to
   * anyone.
   */
  void rejectProxiedWithoutKeys(RoutingContext ctx) {
    if (!writeKeys.isEmpty()) {
      return;
    }
    for (Map.Entry<String, String> header : ctx.request().headers()) {
      String name = header.getKey();
      if (name.equalsIgnoreCase("Forwarded")
          || name.regionMatches(true, 0, FORWARDED_PREFIX, 0, FORWARDED_PREFIX.length())) {
        throw new ProblemException(
            403,
            "forbidden",
            "the request has the proxy header %s, but the server has no keys; start it with --write-key"
                .formatted(Refusal.quote(name)));
      }
    }
  }

  void requireWriteKey(RoutingContext ctx) {
    if (!writeKeys.isEmpty() && !hasKey(ctx, writeKeys)) {
      throw hasKey(ctx, readKeys)
          ? new ProblemException(
              403,
              "forbidden",
              "this route requires the write key, but the request has the read key")
          : createUnauthorizedProblem(ctx, "the write key");
    }
  }

  boolean canRead(RoutingContext ctx) {
    return (readKeys.isEmpty() && !publicReads) || hasKey(ctx, readKeys) || hasKey(ctx, writeKeys);
  }

  /**
   * Authorizes a read, with the contract of {@link dev.fanfare.query.routes.ReadGuard#admitRead}.
   */
  boolean authorizeRead(RoutingContext ctx, BooleanSupplier isPublic) {
    if (publicReads) {
      ctx.response().headers().add(HttpHeaders.VARY, HttpHeaders.AUTHORIZATION);
    }
    // A key that is sent is always verified, so a wrong key is reported on public routes too.
    boolean isAnonymous =
        publicReads && getAuthorizationHeader(ctx) == null && isPublic.getAsBoolean();
    if (!isAnonymous && !canRead(ctx)) {
      throw createUnauthorizedProblem(ctx, "a key");
    }
    return isAnonymous;
  }

  /** Passes the request to the next handler if it is authorized to read private data. */
  void requireReadKey(RoutingContext ctx) {
    authorizeRead(ctx, () -> false);
    ctx.next();
  }

  private static boolean hasKey(RoutingContext ctx, List<byte[]> keys) {
    String header = getAuthorizationHeader(ctx);
    if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return false;
    }
    byte[] provided = header.substring(BEARER.length()).strip().getBytes(UTF_8);
    // Prevents timing attacks: the duration depends only on the first argument's length.
    return keys.stream().anyMatch(key -> MessageDigest.isEqual(provided, key));
  }

  private static ProblemException createUnauthorizedProblem(RoutingContext ctx, String key) {
    ctx.response().putHeader("WWW-Authenticate", "Bearer");
    String prefix = getAuthorizationHeader(ctx) == null ? "" : "the key is invalid; ";
    return new ProblemException(
        401, "unauthorized", prefix + "send " + key + " as \"Authorization: Bearer <key>\"");
  }

  private static @Nullable String getAuthorizationHeader(RoutingContext ctx) {
    return ctx.request().getHeader(HttpHeaders.AUTHORIZATION);
  }
}
