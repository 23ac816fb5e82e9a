/** The scenarios: what is measured, with which contenders, and against which goals. */
@NullMarked
package dev.fanfare.bench.scenarios;

import org.jspecify.annotations.NullMarked;
