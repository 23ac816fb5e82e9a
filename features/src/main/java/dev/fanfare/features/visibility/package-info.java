/** Bans, erasures, blocks and mutes: their schema, and the filter that applies them on read. */
@NullMarked
package dev.fanfare.features.visibility;

import org.jspecify.annotations.NullMarked;
