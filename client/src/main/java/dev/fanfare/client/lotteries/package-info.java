/** Reads of lotteries. */
@NullMarked
package dev.fanfare.client.lotteries;

import org.jspecify.annotations.NullMarked;
