/** Seeded event streams, and the values that a contender must compute from them. */
@NullMarked
package dev.fanfare.bench.input;

import org.jspecify.annotations.NullMarked;
