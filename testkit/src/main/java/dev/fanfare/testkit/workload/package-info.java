/** Seeded traffic of every event type, and reorderings of it that must not change any response. */
@NullMarked
package dev.fanfare.testkit.workload;

import org.jspecify.annotations.NullMarked;
