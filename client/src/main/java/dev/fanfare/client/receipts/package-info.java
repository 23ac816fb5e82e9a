/** The response to a request that sends events. */
@NullMarked
package dev.fanfare.client.receipts;

import org.jspecify.annotations.NullMarked;
