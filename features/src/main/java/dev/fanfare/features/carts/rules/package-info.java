/** The rules for cart events. */
@NullMarked
package dev.fanfare.features.carts.rules;

import org.jspecify.annotations.NullMarked;
