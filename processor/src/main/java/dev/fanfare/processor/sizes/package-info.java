/** Measures a namespace's bytes in Redis and Kafka, by feature. */
@NullMarked
package dev.fanfare.processor.sizes;

import org.jspecify.annotations.NullMarked;
