/** Schema and queries of leaderboards, which are sharded by user. */
@NullMarked
package dev.fanfare.features.leaderboards;

import org.jspecify.annotations.NullMarked;
