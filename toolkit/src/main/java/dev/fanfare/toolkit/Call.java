package dev.fanfare.toolkit;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The options of a push, pop, lock acquisition, serial allocation or session creation.
 *
 * @param idempotencyKey if not null, a retry with the same key within 24 hours returns the first
 *     result
 * @param executor completes the future of a pop or lock acquisition. If the caller also cancels on
 *     this executor's thread, the result is either delivered or rolled back, with no race.
 */
public record Call(@Nullable String idempotencyKey, Executor executor) {
  /** No idempotency key: every call is a distinct request. */
  public static final Call PLAIN = new Call(null, Runnable::run);

  public Call {
    if (idempotencyKey != null) {
      ToolkitKeys.validateName("Idempotency-Key", idempotencyKey);
    }
  }

  public static Call withKey(String idempotencyKey) {
    return new Call(idempotencyKey, PLAIN.executor);
  }
}
