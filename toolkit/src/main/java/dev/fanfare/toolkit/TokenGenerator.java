package dev.fanfare.toolkit;

import java.security.SecureRandom;
import java.util.Base64;

/** Generates cryptographically random tokens that are safe in URLs and cookies. */
final class TokenGenerator {
  static final int TOKEN_LENGTH = 24;

  private static final SecureRandom RANDOM = new SecureRandom();

  private TokenGenerator() {}

  /** Returns 144 random bits in base64url. */
  static String generateToken() {
    byte[] bytes = new byte[TOKEN_LENGTH / 4 * 3];
    RANDOM.nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }
}
