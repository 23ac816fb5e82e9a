package dev.fanfare.store.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The key families that a generation may contain. Writing to any other family is an error. */
public final class KeySchema {
  /** The families that the store itself writes, outside any schema. */
  public static final Set<String> RESERVED_NAMES =
      Set.of("shard", "heartbeat", "outcomes", "refusals", "disposable");

  private final Map<String, KeyFamily> familiesByName = new LinkedHashMap<>();
  private final Map<String, MemberRetention<?>> retentionsByName = new HashMap<>();
  private final Set<String> deterministicNames = new HashSet<>();

  /**
   * Registers families whose content is a function of the input topics and the settings, with their
   * derived indexes. {@code verify} compares these between generations.
   */
  public KeySchema addDeterministic(KeyFamily... families) {
    for (KeyFamily family : families) {
      add(family, true);
    }
    return this;
  }

  /** Registers families whose content depends on how shards and batches interleave. */
  public KeySchema addTimingDependent(KeyFamily... families) {
    for (KeyFamily family : families) {
      add(family, false);
    }
    return this;
  }

  private void add(KeyFamily family, boolean deterministic) {
    KeyFamily previous = familiesByName.putIfAbsent(family.name(), family);
    if (RESERVED_NAMES.contains(family.name()) || (previous != null && !previous.equals(family))) {
      throw new IllegalArgumentException(
          "the key family name " + family.name() + " is already in use");
    }
    if (deterministic) {
      deterministicNames.add(family.name());
    }
    if (family instanceof Table<?> table) {
      table.getIndexes().forEach(index -> add(index.table(), deterministic));
      if (table.getSumIndex() != null) {
        add(table.getSumIndex().table(), deterministic);
      }
    }
  }

  /** Returns the family called {@code name}, or throws if it is not registered. */
  public KeyFamily getFamily(String name) {
    KeyFamily family = familiesByName.get(name);
    if (family == null) {
      throw new IllegalStateException(
          "the key family " + name + " is not registered; add it in its Feature's register method");
    }
    return family;
  }

  /** Returns true if {@code name} is a registered family that the input topics determine. */
  public boolean isDeterministic(String name) {
    return deterministicNames.contains(name);
  }

  public Collection<KeyFamily> getFamilies() {
    return Collections.unmodifiableCollection(familiesByName.values());
  }

  /**
   * Registers a packed table, whose retained entries are a function of the input topics and the
   * settings.
   */
  public KeySchema addPacked(PackedTable<?> table, MemberRetention<?> retention) {
    add(table, true);
    retentionsByName.put(table.name(), retention);
    return this;
  }

  /** Returns the retention with which {@code table} was registered. */
  public MemberRetention<?> getRetention(PackedTable<?> table) {
    return Objects.requireNonNull(
        retentionsByName.get(getFamily(table.name()).name()),
        "register a packed table with its retention");
  }
}
