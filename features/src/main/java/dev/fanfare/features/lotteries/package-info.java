/** Schema and queries of lotteries, which are sharded by name. */
@NullMarked
package dev.fanfare.features.lotteries;

import org.jspecify.annotations.NullMarked;
