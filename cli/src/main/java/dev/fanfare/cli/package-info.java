/**
 * The {@code fanfare} entry point, root command and exception handler. Each subpackage contains a
 * group of commands or the code that they share. Commands only parse flags and format output.
 */
@NullMarked
package dev.fanfare.cli;

import org.jspecify.annotations.NullMarked;
