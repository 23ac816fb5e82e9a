/** Schema and queries of carts, which are sharded by user. */
@NullMarked
package dev.fanfare.features.carts;

import org.jspecify.annotations.NullMarked;
