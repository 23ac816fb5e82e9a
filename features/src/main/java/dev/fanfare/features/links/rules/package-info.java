/** The effect that retains a short link while at least one live post contains its URL. */
@NullMarked
package dev.fanfare.features.links.rules;

import org.jspecify.annotations.NullMarked;
