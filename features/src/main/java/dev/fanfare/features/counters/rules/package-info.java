/** The rule for count events. */
@NullMarked
package dev.fanfare.features.counters.rules;

import org.jspecify.annotations.NullMarked;
