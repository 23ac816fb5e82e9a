/** Schema and queries of counters, which are sharded by name. */
@NullMarked
package dev.fanfare.features.counters;

import org.jspecify.annotations.NullMarked;
