/**
 * The entry point for reads: resolves the active generation, and runs feature queries against it.
 */
@NullMarked
package dev.fanfare.features.query;

import org.jspecify.annotations.NullMarked;
