/**
 * Real servers for tests. {@link dev.fanfare.testkit.servers.SharedServers} provides the Kafka and
 * Redis that all tests in a JVM share. The other fixtures are for tests that inject faults into
 * dedicated servers.
 */
@NullMarked
package dev.fanfare.testkit.servers;

import org.jspecify.annotations.NullMarked;
