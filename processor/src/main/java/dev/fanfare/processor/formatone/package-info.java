/**
 * Reads the Redis view that Fanfare 0.1 wrote, and converts it into the first records of a
 * compacted log, for the upgrade of a namespace whose log has lost records. State becomes ordinary
 * events, so every feature derives its own state from them. No other package knows format 1's keys.
 */
@NullMarked
package dev.fanfare.processor.formatone;

import org.jspecify.annotations.NullMarked;
