package dev.fanfare.bench.contenders;

import dev.fanfare.bench.input.CheckedValue;
import dev.fanfare.bench.rig.StoreInstance;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Reads what a baseline has stored. */
interface BaselineResults {
  Optional<StoreInstance> getStore();

  /** Returns the committed offsets, by {@code topic-partition}. */
  Map<String, Long> readOffsets(String namespace);

  /** Returns a reader of the current results; empty if the baseline computes none. */
  Optional<ToLongFunction<CheckedValue>> createValueReader(String namespace);
}
