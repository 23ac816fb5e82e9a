package dev.fanfare.cli.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the --config file, which has one {@code voting-days = 14} entry per line. A name may also
 * be written as its flag or environment variable, so a .env file is valid. Error messages omit
 * values, which may be secrets.
 */
final class ConfigFile {
  private static final Pattern LINE =
      Pattern.compile(
          "(?:export\\s+)?(?:--|FANFARE_)?(?<name>[\\w.-]+)(?:\\s*[=:]\\s*|\\s+|$)(?<value>.*)");
  private static final Pattern QUOTED = Pattern.compile("([\"'])(?<text>.*?)\\1(?:\\s+#.*)?");

  private ConfigFile() {}

  /**
   * Returns the values in {@code file} by flag name. A name that is not in {@code flags} is an
   * error.
   */
  static Map<String, List<ExternalOptionValue>> read(Path file, Set<String> flags) {
    Map<String, List<ExternalOptionValue>> values = new HashMap<>();
    List<String> lines = TextFile.read("--config", file).lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String source = file + " line " + (i + 1);
      Matcher line = LINE.matcher(lines.get(i));
      if (!line.matches()) {
        throw new IllegalArgumentException(source + " must look like name = value");
      }
      String name = line.group("name");
      String flag = "--" + name.toLowerCase(Locale.ROOT).replaceAll("[_.]", "-");
      if (!flags.contains(flag)) {
        throw new IllegalArgumentException(source + ": there is no setting named " + name);
      }
      boolean hasNoValue = line.end("name") == lines.get(i).length();
      ExternalOptionValue optionValue =
          new ExternalOptionValue(hasNoValue ? null : parseValue(line.group("value")), source);
      values.computeIfAbsent(flag, unused -> new ArrayList<>()).add(optionValue);
    }
    return values;
  }

  private static String parseValue(String text) {
    Matcher quoted = QUOTED.matcher(text);
    return quoted.matches() ? quoted.group("text") : text.replaceFirst("\\s#.*", "").strip();
  }
}
