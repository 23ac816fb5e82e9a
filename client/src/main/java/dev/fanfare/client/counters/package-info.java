/** Reads of counters. */
@NullMarked
package dev.fanfare.client.counters;

import org.jspecify.annotations.NullMarked;
