/** The rule for votes, and the retention of voters. */
@NullMarked
package dev.fanfare.features.voting.rules;

import org.jspecify.annotations.NullMarked;
