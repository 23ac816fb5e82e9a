package dev.fanfare.testkit.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Selects up to {@code maxSize} names where verifying all of them would take too long. */
record NameSampler(int maxSize) {
  /** A name that no event may use, for verifying the responses for an unknown entity. */
  static final String UNKNOWN_NAME = "never {named}";

  /**
   * Returns up to {@code maxSize} of {@code names}. The selection is deterministic for a given
   * {@code salt}.
   */
  List<String> sample(Collection<String> names, String salt) {
    List<String> shuffled = new ArrayList<>(names);
    Collections.sort(shuffled);
    Collections.shuffle(shuffled, new Random(salt.hashCode()));
    return List.copyOf(shuffled.subList(0, Math.min(maxSize, shuffled.size())));
  }

  static List<String> appendUnknown(Collection<String> names) {
    List<String> all = new ArrayList<>(names);
    all.add(UNKNOWN_NAME);
    return all;
  }
}
