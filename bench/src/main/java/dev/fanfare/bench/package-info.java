/** The command line of the benchmark. docs/benchmarks.md describes the method. */
@NullMarked
package dev.fanfare.bench;

import org.jspecify.annotations.NullMarked;
