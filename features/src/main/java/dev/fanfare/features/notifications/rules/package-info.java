/** The rule that stores the read marker of notifications. */
@NullMarked
package dev.fanfare.features.notifications.rules;

import org.jspecify.annotations.NullMarked;
