/**
 * Rows and their columns, and the conversion of JSON values to rows. Has no dependency on files or
 * event types.
 */
@NullMarked
package dev.fanfare.cli.replay.row;

import org.jspecify.annotations.NullMarked;
