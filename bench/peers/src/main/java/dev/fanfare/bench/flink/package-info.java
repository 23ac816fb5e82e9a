/**
 * The Flink baseline: clicks and votes in keyed heap state, with rankings written to Redis. Only
 * the {@code peers} profile builds it.
 */
@NullMarked
package dev.fanfare.bench.flink;

import org.jspecify.annotations.NullMarked;
