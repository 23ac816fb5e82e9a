package dev.fanfare.processor;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.features.api.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Purges a shard's expired state, as defined by each {@link RetentionPolicy}, as stream time
 * advances.
 */
final class RetentionEnforcer {
  private static final int MEMBERS_PER_PAGE = 2000;

  /**
   * Members are enqueued more than an hour before they expire, so this interval misses no expiry.
   */
  private static final long MAX_CHECK_INTERVAL_MILLIS = Duration.ofHours(1).toMillis();

  private final List<RetentionPolicy> policies;
  private final long[] nextCheckMillis;

  RetentionEnforcer(List<RetentionPolicy> policies) {
    this.policies = policies;
    nextCheckMillis = new long[policies.size()];
  }

  /** Purges and commits everything that has expired. Call only directly after a commit. */
  void purgeExpired(BatchApplier applier) {
    for (int i = 0; i < policies.size(); i++) {
      long streamTimeMillis = applier.getStreamTimeMillis(policies.get(i).getStreamTimeTopic());
      while (streamTimeMillis > nextCheckMillis[i]) {
        nextCheckMillis[i] = purgePage(policies.get(i), streamTimeMillis, applier);
      }
    }
  }

  /** Processes one page of the expiry queue and returns the stream time of the next check. */
  private static long purgePage(
      RetentionPolicy policy, long streamTimeMillis, BatchApplier applier) {
    Map<String, Long> queued =
        applier.context.readCommittedRange(policy.getExpiryQueue(), SHARD, 0, MEMBERS_PER_PAGE);
    long earliest = queued.values().stream().findFirst().orElse(Long.MAX_VALUE);
    queued.values().removeIf(expiryMillis -> expiryMillis >= streamTimeMillis);
    if (queued.isEmpty()) {
      return Math.min(earliest, streamTimeMillis + MAX_CHECK_INTERVAL_MILLIS);
    }
    queued.keySet().forEach(member -> policy.prefetch(member, applier.context));
    for (String member : queued.keySet()) {
      long expiryMillis = policy.computeExpiryMillis(member, applier.context);
      if (streamTimeMillis > expiryMillis) {
        policy.purge(member, applier.context);
      }
      applier.context.put(
          policy.getExpiryQueue(),
          SHARD,
          member,
          streamTimeMillis > expiryMillis ? null : expiryMillis);
    }
    applier.commit();
    return 0;
  }
}
