/** The rules for bans, erasures, blocks and mutes. */
@NullMarked
package dev.fanfare.features.visibility.rules;

import org.jspecify.annotations.NullMarked;
