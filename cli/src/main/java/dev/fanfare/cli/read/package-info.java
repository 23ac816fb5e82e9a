/** Commands that read only from Redis and print a table or JSON. */
@NullMarked
package dev.fanfare.cli.read;

import org.jspecify.annotations.NullMarked;
