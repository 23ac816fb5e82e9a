/** The Prometheus metrics that {@code serve}, {@code process} and {@code ingest} have in common. */
@NullMarked
package dev.fanfare.gateway.metrics;

import org.jspecify.annotations.NullMarked;
