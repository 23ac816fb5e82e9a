package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * One value that must be equal in two generations.
 *
 * @param description identifies the value in a report
 * @param reader reads the value from a generation as text, or returns {@link #ABSENT}
 */
record ValueProbe(String description, Function<Generation, CompletableFuture<String>> reader) {
  static final String ABSENT = "nothing";
}
