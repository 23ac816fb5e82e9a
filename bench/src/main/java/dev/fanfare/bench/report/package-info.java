/** Measurements, which persist between invocations, and the tables and chart that show them. */
@NullMarked
package dev.fanfare.bench.report;

import org.jspecify.annotations.NullMarked;
