/** Reads request bodies, and limits connections, long-lived requests and memory. */
@NullMarked
package dev.fanfare.gateway.http;

import org.jspecify.annotations.NullMarked;
