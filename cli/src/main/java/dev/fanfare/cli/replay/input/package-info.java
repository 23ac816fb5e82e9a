/**
 * Provides the text of an input file or pipe: opens, decompresses and decodes it, and splits it
 * into lines.
 */
@NullMarked
package dev.fanfare.cli.replay.input;

import org.jspecify.annotations.NullMarked;
