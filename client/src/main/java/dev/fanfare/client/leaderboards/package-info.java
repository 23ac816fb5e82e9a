/** Reads of leaderboards. */
@NullMarked
package dev.fanfare.client.leaderboards;

import org.jspecify.annotations.NullMarked;
