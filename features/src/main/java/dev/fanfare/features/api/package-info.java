/**
 * The interfaces that a feature implements and calls. They hide Kafka, batching, caching and
 * retries.
 */
@NullMarked
package dev.fanfare.features.api;

import org.jspecify.annotations.NullMarked;
