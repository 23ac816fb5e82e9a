package dev.fanfare.redis;

import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Sets the credentials of Sentinels. Lettuce applies those of a URI only to the data nodes. */
final class SentinelCredentials {
  private SentinelCredentials() {}

  /**
   * Gives the Sentinels of {@code seed} the {@code sentinelUsername} and {@code sentinelPassword}
   * query parameters of {@code uri}. Without them it gives the default user's password, which a
   * Sentinel that has no password also accepts.
   */
  static void configureSentinels(RedisURI seed, String uri) {
    if (seed.getSentinels().isEmpty()) {
      return;
    }

    Optional<String> password = findParameter(uri, "sentinelPassword");
    RedisCredentials nodeCredentials =
        Objects.requireNonNull(seed.getCredentialsProvider().resolveCredentials().block());
    for (RedisURI sentinel : seed.getSentinels()) {
      if (password.isPresent()) {
        sentinel.setAuthentication(
            findParameter(uri, "sentinelUsername").orElse("default"), password.get());
      } else if (!nodeCredentials.hasUsername()
          || nodeCredentials.getUsername().equals("default")) {
        sentinel.setCredentialsProvider(seed.getCredentialsProvider());
      }
    }
  }

  private static Optional<String> findParameter(String uri, String name) {
    return Pattern.compile("[?&]" + name + "=([^&#]*)")
        .matcher(uri)
        .results()
        .findFirst()
        .map(
            match -> URLDecoder.decode(match.group(1).replace("+", "%2B"), StandardCharsets.UTF_8));
  }
}
