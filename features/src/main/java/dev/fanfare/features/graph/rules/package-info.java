/** The rule for follows and unfollows, and the effect that maintains follower lists. */
@NullMarked
package dev.fanfare.features.graph.rules;

import org.jspecify.annotations.NullMarked;
