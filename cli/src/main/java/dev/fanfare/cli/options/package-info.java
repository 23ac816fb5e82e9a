/**
 * Flags that several commands share, and their resolution from the environment and config files.
 */
@NullMarked
package dev.fanfare.cli.options;

import org.jspecify.annotations.NullMarked;
