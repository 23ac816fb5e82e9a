/** The rules for lottery entries and draws. */
@NullMarked
package dev.fanfare.features.lotteries.rules;

import org.jspecify.annotations.NullMarked;
