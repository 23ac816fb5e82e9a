/**
 * A namespace's metadata in Redis: the active generation, key names, and each shard's checkpoint
 * and heartbeat. No package of this module depends on a feature.
 */
@NullMarked
package dev.fanfare.store;

import org.jspecify.annotations.NullMarked;
