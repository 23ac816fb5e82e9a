/**
 * Low-latency shared state, stored directly in Redis: cache, sessions, locks, lists and serials.
 * The entry point is {@link dev.fanfare.toolkit.Toolkit}. Calls are asynchronous, and take effect
 * once even if the Redis client resends them after a disconnect.
 */
@NullMarked
package dev.fanfare.toolkit;

import org.jspecify.annotations.NullMarked;
