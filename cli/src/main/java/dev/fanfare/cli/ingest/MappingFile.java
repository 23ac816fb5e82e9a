package dev.fanfare.cli.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.options.TextFile;
import dev.fanfare.cli.replay.mapping.JsonRecordMapper;
import dev.fanfare.cli.replay.mapping.MappingRule;
import dev.fanfare.cli.replay.row.JsonRowParser;
import dev.fanfare.events.Refusal;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the file of --mappings: a JSON array of rules, whose keys are named like the flags. */
public final class MappingFile {
  private static final List<String> KEYS =
      List.of("where", "map", "set", "time-format", "input-zone");

  private MappingFile() {}

  /**
   * Returns the rules in {@code file}, each completed by {@code flags}. Throws
   * IllegalArgumentException if one is invalid.
   */
  public static List<MappingRule> readRules(Path file, MappingRule flags) {
    String subject = "--mappings " + file;
    JsonNode entries;
    try {
      entries =
          JsonRowParser.MAPPER
              .reader()
              .with(
                  DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                  DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
              .readTree(TextFile.read("--mappings", file));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          subject + " is not JSON: " + JsonRowParser.describeParseError(e), e);
    }
    if (!entries.isArray() || entries.isEmpty()) {
      throw new IllegalArgumentException(
          subject + " must contain a JSON array of one or more rules");
    }
    List<MappingRule> rules = new ArrayList<>();
    for (JsonNode entry : entries) {
      try {
        MappingRule rule = parseRule(entry).withDefaults(flags);
        var unused = new JsonRecordMapper(rule, ZoneOffset.UTC);
        rules.add(rule);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "%s, rule %d: %s".formatted(subject, rules.size() + 1, e.getMessage()), e);
      }
    }
    return rules;
  }

  private static MappingRule parseRule(JsonNode entry) {
    if (!entry.isObject()
        || !entry.propertyStream().allMatch(property -> KEYS.contains(property.getKey()))) {
      throw new IllegalArgumentException("a rule must be an object whose keys are among " + KEYS);
    }
    JsonNode where = entry.path("where");
    List<String> conditions =
        where.isArray()
            ? where.valueStream().map(condition -> toText("where", condition)).toList()
            : where.isMissingNode() ? List.of() : List.of(toText("where", where));
    return new MappingRule(
        parsePairs(entry, "map"),
        parsePairs(entry, "set"),
        conditions,
        findText(entry, "time-format"),
        findText(entry, "input-zone"));
  }

  private static List<String> parsePairs(JsonNode entry, String key) {
    JsonNode pairs = entry.path(key);
    if (!pairs.isObject() && !pairs.isMissingNode()) {
      throw new IllegalArgumentException(
          Refusal.quote(key) + " must be an object whose keys are event fields");
    }
    return pairs
        .propertyStream()
        .map(pair -> pair.getKey() + "=" + toText(key, pair.getValue()))
        .toList();
  }

  private static @Nullable String findText(JsonNode entry, String key) {
    return entry.has(key) ? toText(key, entry.path(key)) : null;
  }

  private static String toText(String key, JsonNode value) {
    if (value.isContainerNode() || value.isNull()) {
      throw new IllegalArgumentException(
          Refusal.quote(key) + " takes strings, not " + Refusal.quote(value.toString()));
    }
    return value.asText();
  }
}
