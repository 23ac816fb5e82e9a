/** Accepts events over HTTP and publishes them to Kafka. */
@NullMarked
package dev.fanfare.gateway.ingest;

import org.jspecify.annotations.NullMarked;
