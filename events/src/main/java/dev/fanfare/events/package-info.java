/**
 * The event records, their parsing, validation and serialization, and their mapping to topics and
 * shards. Also defines namespaces, generations and stored settings.
 */
@NullMarked
package dev.fanfare.events;

import org.jspecify.annotations.NullMarked;
