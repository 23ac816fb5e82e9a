/** The servers and child processes of a benchmark run, and the instruments that measure them. */
@NullMarked
package dev.fanfare.bench.rig;

import org.jspecify.annotations.NullMarked;
