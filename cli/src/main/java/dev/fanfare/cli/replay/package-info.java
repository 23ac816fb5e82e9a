/**
 * The {@code fanfare replay} command. {@code FileReplayer} reads each input with a {@code
 * RowReader} (package {@code reader}), converts each row to an event with a {@code RowMapper}
 * (package {@code mapping}), and passes it to an {@code EventSink}, which sends or prints it. Only
 * one row is in memory at a time.
 */
@NullMarked
package dev.fanfare.cli.replay;

import org.jspecify.annotations.NullMarked;
