package dev.fanfare.cli.options;

import dev.fanfare.events.Setting;
import java.util.EnumMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Declares one flag for each stored {@link Setting}. */
@Command
public final class SettingOptions {
  private final Map<Setting, OptionSpec> options = new EnumMap<>(Setting.class);

  @Spec
  void addOptionsTo(CommandSpec command) {
    for (Setting setting : Setting.values()) {
      OptionSpec option =
          OptionSpec.builder("--" + setting)
              .paramLabel(setting.getParameterLabel())
              .type(String.class)
              .converters(value -> validateValue(setting, value))
              .description(
                  setting.getDescription() + " Default: " + setting.getDefaultValue() + ".")
              .build();
      options.put(setting, option);
      command.addOption(option);
    }
  }

  private static String validateValue(Setting setting, String value) {
    try {
      return setting.normalizeValue(value);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /**
   * Returns the validated settings whose flags were provided. The others keep their stored values.
   */
  public Map<Setting, String> getProvidedSettings() {
    Map<Setting, String> provided = new EnumMap<>(Setting.class);
    options.forEach(
        (setting, option) -> {
          String value = option.getValue();
          if (value != null) {
            provided.put(setting, value);
          }
        });
    return provided;
  }
}
