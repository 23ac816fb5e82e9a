/**
 * Parses text into rows, with one {@code RowReader} for each format. Has no dependency on event
 * types.
 */
@NullMarked
package dev.fanfare.cli.replay.reader;

import org.jspecify.annotations.NullMarked;
