/** The typed HTTP client. {@link dev.fanfare.client.FanfareClient} is its entry point. */
@NullMarked
package dev.fanfare.client;

import org.jspecify.annotations.NullMarked;
