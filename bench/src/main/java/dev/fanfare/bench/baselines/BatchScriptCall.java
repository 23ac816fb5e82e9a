package dev.fanfare.bench.baselines;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds one call of batch.lua, and is reusable after {@link #drainTo}. */
final class BatchScriptCall {
  /** The sections of batch.lua, in execution order. The script documents their arguments. */
  enum ScriptSection {
    COMMANDS,
    CLICKS,
    USER_CLICKS,
    VOTES,
    CART_LINES,
    LATEST_SCORES,
    DELIVERIES,
    FOLLOWS,
    UNFOLLOWS,
    DELETES,
    DRAWS
  }

  private record VariadicCommand(String name, String key) {}

  private final Map<ScriptSection, RespArguments> sections = new EnumMap<>(ScriptSection.class);
  private final Map<VariadicCommand, List<String>> variadicValues = new HashMap<>();
  private final MessagePackValues packed = new MessagePackValues();

  RespArguments getSection(ScriptSection section) {
    return sections.computeIfAbsent(section, unused -> new RespArguments());
  }

  /** Adds a command. These run in order, before those of {@link #appendValues}. */
  void addCommand(String... arguments) {
    for (String argument : arguments) {
      packed.add(argument);
    }
    packed.drainTo(getSection(ScriptSection.COMMANDS));
  }

  /**
   * Appends to the batch's one variadic command {@code name} on {@code key}, in any order of keys.
   */
  void appendValues(String name, String key, String... values) {
    Collections.addAll(
        variadicValues.computeIfAbsent(new VariadicCommand(name, key), unused -> new ArrayList<>()),
        values);
  }

  /** Adds the commands that store {@code idHashes} in {@code idSet} and renew its TTL. */
  void addIdHashes(String idSet, LongArrayList idHashes) {
    for (int index = 0; index < idHashes.size(); ) {
      packed.add("SADD").add(idSet);
      while (index < idHashes.size() && !packed.isFull()) {
        packed.addHash(idHashes.getLong(index++));
      }
      packed.drainTo(getSection(ScriptSection.COMMANDS));
    }
    addCommand("EXPIRE", idSet, Long.toString(Duration.ofDays(7).toSeconds()));
  }

  /** Moves every section to {@code command}: its name, its argument count and its arguments. */
  void drainTo(RespArguments command) {
    variadicValues.forEach(
        (variadic, values) -> {
          for (int index = 0; index < values.size(); ) {
            packed.add(variadic.name()).add(variadic.key());
            while (index < values.size() && !packed.isFull()) {
              packed.add(values.get(index++));
            }
            packed.drainTo(getSection(ScriptSection.COMMANDS));
          }
        });
    variadicValues.clear();
    sections.forEach(
        (section, arguments) ->
            command.add(section.name()).add(arguments.size()).moveFrom(arguments));
  }
}
