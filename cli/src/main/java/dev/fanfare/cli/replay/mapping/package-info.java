/**
 * Maps rows to events: applies --where, --map and --set, parses times and generates deterministic
 * ids.
 */
@NullMarked
package dev.fanfare.cli.replay.mapping;

import org.jspecify.annotations.NullMarked;
