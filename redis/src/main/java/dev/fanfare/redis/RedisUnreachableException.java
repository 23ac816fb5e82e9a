package dev.fanfare.redis;

import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import java.security.cert.CertPathBuilderException;

/**
 * Thrown when the initial connection to Redis fails. The message is a single line without the
 * password.
 */
public final class RedisUnreachableException extends RedisException {
  private static final long serialVersionUID = 1;

  RedisUnreachableException(RedisURI uri, RedisException failure) {
    super(
        "cannot use Redis at " + formatAddress(uri) + ": " + describeCause(findRootCause(failure)),
        failure);
  }

  private static String describeCause(Throwable cause) {
    return cause instanceof CertPathBuilderException
        ? "its certificate is from an unknown CA; pass the CA certificate with --redis-ca"
        : String.valueOf(cause.getMessage());
  }

  private static String formatAddress(RedisURI uri) {
    RedisURI first = uri.getSentinels().isEmpty() ? uri : uri.getSentinels().get(0);
    return first.getSocket() != null ? first.getSocket() : first.getHost() + ":" + first.getPort();
  }

  private static Throwable findRootCause(Throwable failure) {
    return failure.getCause() == null ? failure : findRootCause(failure.getCause());
  }
}
