/**
 * The HTTP server. {@link dev.fanfare.gateway.RouterFactory} combines the routes with access
 * control. Nothing here blocks an event loop, and every resource that a client can occupy is
 * limited: connections, bodies, streams and waiting requests.
 */
@NullMarked
package dev.fanfare.gateway;

import org.jspecify.annotations.NullMarked;
