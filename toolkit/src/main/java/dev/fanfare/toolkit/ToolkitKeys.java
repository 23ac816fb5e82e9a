package dev.fanfare.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.FieldValidator;
import dev.fanfare.events.Namespace;

/**
 * Builds the toolkit's Redis keys: {@code <namespace>:kit:{<bucket>}:<kind>:<name>}. The name
 * follows the hash tag and the kind, so it cannot change the slot or collide with another kind. The
 * keys and idempotency records of a name share its bucket, so one script can access them all in a
 * cluster.
 */
final class ToolkitKeys {
  static final int BUCKET_COUNT = 1024;

  private final String prefix;

  ToolkitKeys(Namespace namespace) {
    prefix = namespace + ":kit:";
  }

  static void validateName(String parameter, String name) {
    String validationError = FieldValidator.findNameError(name);
    if (validationError != null) {
      throw Declined.ofInvalidParameter(parameter, validationError);
    }
  }

  /**
   * Returns the bucket of {@code name}. This is part of the stored format, and is stable because
   * the Java specification defines {@code String.hashCode}.
   */
  static int computeBucket(String name) {
    return Math.floorMod(name.hashCode(), BUCKET_COUNT);
  }

  byte[] getFormatKey() {
    return (prefix + "format").getBytes(UTF_8);
  }

  byte[] getCacheKey(String key) {
    validateName("key", key);
    return buildKey(computeBucket(key), "cache", key);
  }

  byte[] getSessionKey(String id) {
    return buildNamedKey("session", id);
  }

  byte[] getLockKey(String name) {
    return buildNamedKey("lock", name);
  }

  /**
   * Returns the key of the last fence. All locks of a bucket share it, so the number of these keys
   * is bounded although they never expire.
   */
  byte[] getFenceKey(String lock) {
    return buildKey(computeBucket(lock), "fence", "");
  }

  byte[] getListKey(String name) {
    return buildNamedKey("list", name);
  }

  byte[] getPoppedCountKey(String list) {
    return buildNamedKey("popped", list);
  }

  byte[] getSerialKey(String name) {
    return buildNamedKey("serial", name);
  }

  byte[] getIdempotencyRecordKey(int bucket, String id) {
    return buildKey(bucket, "receipt", id);
  }

  /** Returns the key that is written only to give WAIT a replication offset to wait for. */
  byte[] getReplicationMarkerKey(int bucket) {
    return buildKey(bucket, "nudge", "");
  }

  private byte[] buildNamedKey(String kind, String name) {
    validateName("name", name);
    return buildKey(computeBucket(name), kind, name);
  }

  private byte[] buildKey(int bucket, String kind, String name) {
    return (prefix + "{" + bucket + "}:" + kind + ":" + name).getBytes(UTF_8);
  }
}
