/**
 * The Kafka side of a namespace: client configuration, topics, the manifest that stores its
 * settings, record headers and dead letters.
 */
@NullMarked
package dev.fanfare.log;

import org.jspecify.annotations.NullMarked;
