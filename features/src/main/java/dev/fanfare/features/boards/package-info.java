/**
 * Schema and queries of daily boards. Topics are sharded by name, so merging the shards yields a
 * board's exact ranking.
 */
@NullMarked
package dev.fanfare.features.boards;

import org.jspecify.annotations.NullMarked;
