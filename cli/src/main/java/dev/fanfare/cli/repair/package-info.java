/**
 * Commands that recompute from the log, and commands that list and redrive rejected events. The
 * operations are implemented in {@code dev.fanfare.processor.repair}.
 */
@NullMarked
package dev.fanfare.cli.repair;

import org.jspecify.annotations.NullMarked;
