package dev.fanfare.gateway;

import dev.fanfare.events.Refusal;
import dev.fanfare.query.http.ProblemException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.CorsHandler;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rejects cross-site request forgery (a foreign Origin header) and DNS rebinding to loopback (a
 * foreign Host header). Applies CORS for the allowed origins.
 */
final class OriginFilter {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[::1]");

  private static final int PREFLIGHT_MAX_AGE_SECONDS = 600;

  private final CorsHandler corsHandler = createCorsHandler();
  private final List<String> allowedOrigins;
  private final boolean allowsAnyHost;
  private final Set<String> allowedHosts = new HashSet<>(List.of("127.0.0.1", "localhost"));

  OriginFilter(GatewayOptions options) {
    allowedOrigins = options.allowOrigins();
    // A non-loopback address requires keys, which defeat rebinding, and its host names are unknown.
    allowsAnyHost = !options.listensOnLoopback();
    allowedHosts.add(options.host().toLowerCase(Locale.ROOT));
    allowedOrigins.forEach(origin -> allowedHosts.add(getHost(origin)));
  }

  void checkRequest(RoutingContext ctx) {
    HttpServerRequest request = ctx.request();
    checkHost(request.authority());
    if (!allowedOrigins.isEmpty()) {
      ctx.response().putHeader(HttpHeaders.VARY, HttpHeaders.ORIGIN);
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin == null) {
      ctx.next();
    } else if (allowedOrigins.contains(origin) || allowedOrigins.contains("*")) {
      corsHandler.handle(ctx);
    } else if (getAuthority(origin).equalsIgnoreCase(request.getHeader(HttpHeaders.HOST))) {
      ctx.next();
    } else {
      throw createForeignProblem("origin", origin);
    }
  }

  private void checkHost(@Nullable HostAndPort authority) {
    // Only HTTP/1.0 may omit Host. Health checks do; browsers never do.
    String host = authority == null ? "localhost" : authority.host().toLowerCase(Locale.ROOT);
    if (!allowsAnyHost && !allowedHosts.contains(host) && !LOOPBACK_HOST.matcher(host).matches()) {
      throw createForeignProblem("host", host);
    }
  }

  /**
   * Creates the handler for the origins that {@link #checkRequest} allows. It matches them by
   * regex, because the handler's origin parser rejects {@code null} and app schemes such as {@code
   * capacitor}.
   */
  private static CorsHandler createCorsHandler() {
    return CorsHandler.create()
        .addOriginWithRegex(".+")
        .allowedMethods(
            Set.of(
                HttpMethod.GET,
                HttpMethod.POST,
                HttpMethod.PUT,
                HttpMethod.PATCH,
                HttpMethod.DELETE))
        .exposedHeaders(Set.of("ETag", "Retry-After", "Location"))
        .maxAgeSeconds(PREFLIGHT_MAX_AGE_SECONDS);
  }

  static boolean isLoopbackOrigin(String origin) {
    return LOOPBACK_HOST.matcher(getHost(origin)).matches();
  }

  private static String getHost(String origin) {
    return getAuthority(origin).replaceAll(":\\d+$", "");
  }

  private static String getAuthority(String origin) {
    int scheme = origin.indexOf("://");
    return scheme < 0 ? "/" : origin.substring(scheme + "://".length());
  }

  private static ProblemException createForeignProblem(String headerName, String value) {
    return new ProblemException(
        403,
        "foreign_" + headerName,
        "the %s %s is not allowed; if it is yours, name it with --allow-origin"
            .formatted(headerName, Refusal.quote(value)));
  }
}
