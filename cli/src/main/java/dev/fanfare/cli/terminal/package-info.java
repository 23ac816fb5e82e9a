/** Terminal output: exit codes, tables, log lines and the escaping of user text. */
@NullMarked
package dev.fanfare.cli.terminal;

import org.jspecify.annotations.NullMarked;
