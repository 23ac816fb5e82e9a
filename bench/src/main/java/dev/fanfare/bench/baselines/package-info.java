/**
 * The alternatives to Fanfare. Each runs in its own JVM, consumes the input topics from offset 0
 * into an empty store, and shares no code with the product.
 */
@NullMarked
package dev.fanfare.bench.baselines;

import org.jspecify.annotations.NullMarked;
