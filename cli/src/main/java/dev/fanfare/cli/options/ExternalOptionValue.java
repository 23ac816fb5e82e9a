package dev.fanfare.cli.options;

import org.jspecify.annotations.Nullable;

/**
 * A flag value from an environment variable or the config file.
 *
 * @param value null for a config file line that contains only a name
 * @param source the variable name, or the file name and line number
 */
record ExternalOptionValue(@Nullable String value, String source) {}
