/**
 * Starts and observes Fanfare and the baselines from the harness's JVM. Fanfare is used through its
 * command line, Kafka topics and HTTP API only.
 */
@NullMarked
package dev.fanfare.bench.contenders;

import org.jspecify.annotations.NullMarked;
