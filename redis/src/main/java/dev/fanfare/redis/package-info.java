/**
 * Connections to a standalone, Sentinel or Cluster Redis, and Lua script execution. A command may
 * be resent after a reconnect, and its outcome is unknown after a timeout, so every write must be
 * idempotent.
 */
@NullMarked
package dev.fanfare.redis;

import org.jspecify.annotations.NullMarked;
