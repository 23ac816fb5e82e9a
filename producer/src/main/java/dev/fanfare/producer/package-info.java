/**
 * The Java client. {@link dev.fanfare.producer.Producer} validates typed events and writes each to
 * the Kafka partition of its shard. It does not depend on Redis or on how events are processed.
 */
@NullMarked
package dev.fanfare.producer;

import org.jspecify.annotations.NullMarked;
