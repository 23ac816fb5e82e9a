/**
 * A Kafka broker and a Redis server for a single machine, and their data directory. Both listen on
 * loopback only and, by default, acknowledge a write only after it is on disk.
 */
@NullMarked
package dev.fanfare.embedded;

import org.jspecify.annotations.NullMarked;
