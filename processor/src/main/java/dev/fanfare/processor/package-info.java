/**
 * The consume, apply, commit loop. It implements batching, deduplication, forwarding and retries,
 * and runs the rules that the features register.
 */
@NullMarked
package dev.fanfare.processor;

import org.jspecify.annotations.NullMarked;
