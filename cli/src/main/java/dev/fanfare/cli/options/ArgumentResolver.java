package dev.fanfare.cli.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * Resolves the flags that are absent from the command line from their FANFARE_ environment
 * variables, or else from the --config file.
 *
 * <p>Resolved values are appended as arguments, not supplied as picocli defaults: picocli
 * interpolates {@code ${...}} in a default, which corrupts a password, and sets a boolean flag on
 * the command line to the negation of its default.
 */
public final class ArgumentResolver {
  private static final Set<String> TRUE_VALUES = Set.of("true", "yes", "on", "1");
  private static final Set<String> FALSE_VALUES = Set.of("false", "no", "off", "0");

  private static final Set<String> COMMAND_LINE_ONLY_FLAGS = Set.of("--config", "--yes");

  /** A value that was configured for another command must not select events to remove. */
  private static final Set<String> RETRACTION_CONDITIONS =
      Set.of("--user", "--type", "--where", "--arrived-from", "--arrived-until", "--pending");

  private final CommandLine root;
  private final Supplier<CommandLine> fullCommandLine;
  private final Map<String, String> environment;
  private final Map<ArgSpec, String> sources = new HashMap<>();

  /**
   * Creates a resolver for the arguments of {@code root}.
   *
   * @param fullCommandLine supplies a command line with every subcommand, because one config file
   *     may contain the flags of several commands
   */
  public ArgumentResolver(
      CommandLine root, Supplier<CommandLine> fullCommandLine, Map<String, String> environment) {
    this.root = root;
    this.fullCommandLine = fullCommandLine;
    this.environment = environment;
  }

  /** Returns {@code command} and all its subcommands, recursively. */
  public static Stream<CommandLine> listCommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(ArgumentResolver::listCommands));
  }

  public String[] resolveArguments(String... args) {
    ParseResult parsed = parseLeniently(args);
    Map<String, OptionSpec> matched = new HashMap<>();
    ParseResult last = parsed;
    for (ParseResult level = parsed; level != null; level = level.subcommand()) {
      level.matchedOptions().forEach(option -> matched.put(option.longestName(), option));
      last = level;
    }
    if (matched.containsKey("--help") || matched.containsKey("--version")) {
      return args;
    }
    OptionSpec config = matched.get("--config");
    Map<String, List<ExternalOptionValue>> fileValues =
        (config == null
                ? readEnvironmentVariable("--config").map(ExternalOptionValue::value).map(Path::of)
                : getConfigPath(config))
            .map(path -> ConfigFile.read(path, listConfigurableFlags()))
            .orElse(Map.of());
    List<String> externalArgs = new ArrayList<>();
    for (OptionSpec option : last.commandSpec().options()) {
      String flag = option.longestName();
      if (isConfigurable(option) && !matched.containsKey(flag)) {
        List<ExternalOptionValue> external =
            readEnvironmentVariable(flag)
                .map(List::of)
                .orElse(fileValues.getOrDefault(flag, List.of()));
        externalArgs.addAll(toArguments(option, external));
      }
    }
    List<String> resolvedArgs = new ArrayList<>(List.of(args));
    resolvedArgs.addAll(
        resolvedArgs.contains("--") ? resolvedArgs.indexOf("--") : resolvedArgs.size(),
        externalArgs);
    return resolvedArgs.toArray(String[]::new);
  }

  /**
   * Returns the environment variable or config file line that set {@code option}, or empty if the
   * command line set it.
   */
  public Optional<String> findSource(ArgSpec option) {
    return Optional.ofNullable(sources.get(option));
  }

  private static Optional<Path> getConfigPath(OptionSpec config) {
    return config.stringValues().stream().findFirst().map(Path::of);
  }

  /**
   * Parses {@code args} and ignores errors, which are reported when the resolved arguments are
   * parsed.
   */
  private ParseResult parseLeniently(String... args) {
    listCommands(root).forEach(command -> command.getCommandSpec().parser().collectErrors(true));
    ParseResult parsed = root.parseArgs(args);
    listCommands(root).forEach(command -> command.getCommandSpec().parser().collectErrors(false));
    return parsed;
  }

  private Set<String> listConfigurableFlags() {
    return listCommands(fullCommandLine.get())
        .flatMap(command -> command.getCommandSpec().options().stream())
        .filter(ArgumentResolver::isConfigurable)
        .map(OptionSpec::longestName)
        .collect(Collectors.toSet());
  }

  private static boolean isConfigurable(OptionSpec option) {
    String flag = option.longestName();
    return !option.usageHelp()
        && !option.versionHelp()
        && !COMMAND_LINE_ONLY_FLAGS.contains(flag)
        && !(option.command().name().equals("retract") && RETRACTION_CONDITIONS.contains(flag));
  }

  private Optional<ExternalOptionValue> readEnvironmentVariable(String flag) {
    String name = "FANFARE_" + flag.substring(2).toUpperCase(Locale.ROOT).replace('-', '_');
    String value = environment.getOrDefault(name, "").strip();
    return value.isEmpty() ? Optional.empty() : Optional.of(new ExternalOptionValue(value, name));
  }

  private List<String> toArguments(OptionSpec option, List<ExternalOptionValue> values) {
    String flag = option.longestName();
    if (values.size() > 1 && !option.isMultiValue()) {
      throw new IllegalArgumentException(
          "%s is set twice: %s and %s"
              .formatted(flag, values.get(0).source(), values.get(1).source()));
    }
    List<String> optionArgs = new ArrayList<>();
    for (ExternalOptionValue external : values) {
      sources.put(option, external.source());
      String value = external.value();
      if (option.arity().max() == 0) {
        if (value == null || parseBoolean(value, external.source())) {
          optionArgs.add(flag);
        }
      } else if (value == null) {
        throw new IllegalArgumentException(external.source() + ": " + flag + " needs a value");
      } else if (!value.isEmpty()) {
        optionArgs.add(flag + "=" + value);
      }
    }
    return optionArgs;
  }

  private static boolean parseBoolean(String value, String source) {
    String lowerCase = value.toLowerCase(Locale.ROOT);
    if (!TRUE_VALUES.contains(lowerCase) && !FALSE_VALUES.contains(lowerCase)) {
      throw new IllegalArgumentException(source + " must be true or false");
    }
    return TRUE_VALUES.contains(lowerCase);
  }
}
