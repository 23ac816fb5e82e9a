/** The rule for score events. */
@NullMarked
package dev.fanfare.features.leaderboards.rules;

import org.jspecify.annotations.NullMarked;
