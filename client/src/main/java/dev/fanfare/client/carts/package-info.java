/** Reads of carts. */
@NullMarked
package dev.fanfare.client.carts;

import org.jspecify.annotations.NullMarked;
