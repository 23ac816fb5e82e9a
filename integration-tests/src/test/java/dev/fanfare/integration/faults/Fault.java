package dev.fanfare.integration.faults;

import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * An injectable fault. The action injects it, waits for evidence that it occurred, and then does
 * what an operator would: it restarts a dead process or frees memory. It neither waits for nor
 * assists Fanfare's recovery.
 *
 * @param weight the relative frequency, from 0 to 2, with which a soak run repeats the fault
 */
record Fault(String name, int weight, Consumer<RandomGenerator> action) {
  static Fault of(String name, Consumer<RandomGenerator> action) {
    return new Fault(name, 2, action);
  }

  /**
   * Creates a fault that is repeated half as often because it is slow, typically due to JVM
   * startup.
   */
  static Fault createSlow(String name, Consumer<RandomGenerator> action) {
    return new Fault(name, 1, action);
  }

  /** Creates a fault that is never repeated because it makes Fanfare reprocess the whole log. */
  static Fault createUnrepeated(String name, Consumer<RandomGenerator> action) {
    return new Fault(name, 0, action);
  }
}
