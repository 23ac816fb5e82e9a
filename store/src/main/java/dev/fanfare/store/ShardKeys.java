package dev.fanfare.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Namespace;
import dev.fanfare.store.schema.KeyFamily;

/**
 * Builds a shard's Redis keys: {@code namespace:generation:{shard}:family:entityId}. Only the
 * entity id contains user input. It comes last, after the hash tag, so it can change neither the
 * cluster slot nor the family.
 */
public final class ShardKeys {
  private final String prefix;

  public ShardKeys(Generation generation, int shard) {
    prefix = generation.namespace() + ":" + generation.id() + ":{" + shard + "}:";
  }

  /** Returns the key that names the generation that queries read. */
  public static byte[] getActiveGenerationKey(Namespace namespace) {
    return (namespace + ":current").getBytes(UTF_8);
  }

  /** Returns the key of the random id of this Redis's view of {@code namespace}. */
  static byte[] getViewIdKey(Namespace namespace) {
    return (namespace + ":view").getBytes(UTF_8);
  }

  /** Returns a SCAN pattern that matches all keys of {@code generation}. */
  public static String getScanPattern(Generation generation) {
    return generation.namespace() + ":" + generation.id() + ":{*";
  }

  public byte[] getKey(KeyFamily family, String entityId) {
    return getKey(family.name(), entityId);
  }

  /**
   * Returns the key of the hash with the fields {@code owner}, {@code stamp} (the commit token),
   * {@code checkpoint} and {@code halted}.
   */
  public byte[] getMetadataKey() {
    return getKey("shard", KeyFamily.SHARD);
  }

  public byte[] getHeartbeatKey() {
    return getKey("heartbeat", KeyFamily.SHARD);
  }

  public byte[] getOutcomesKey(long correlationId) {
    return getKey("outcomes", Long.toHexString(correlationId));
  }

  public byte[] getRejectionsKey(long correlationId) {
    return getKey("refusals", Long.toHexString(correlationId));
  }

  /** Returns the key of a cache entry that queries write. It may be deleted at any time. */
  public byte[] getDisposableKey(String name) {
    return getKey("disposable", name);
  }

  private byte[] getKey(String family, String entityId) {
    return (prefix + family + ":" + entityId).getBytes(UTF_8);
  }
}
