package dev.fanfare.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.options.ArgumentResolver;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MainTest {
  static Stream<String> listCommandNames() {
    return ArgumentResolver.listCommands(Main.createCommandLine())
        .map(c -> c.getCommandSpec().qualifiedName());
  }

  @ParameterizedTest
  @MethodSource("listCommandNames")
  void everyCommandHasHelpWithAnExample(String command) {
    CommandResult help =
        CommandResult.run(
            Stream.of((command + " --help").split(" ")).skip(1).toArray(String[]::new));
    assertThat(help.exitCode()).isZero();
    assertThat(help.out()).containsPattern("(?s)\nExamples:\n.*" + command);
  }

  @Test
  void unknownFlagErrorIsOneLineAndOmitsTheValue() {
    assertThat(CommandResult.run("completion", "--confg=secret"))
        .isEqualTo(
            new CommandResult(
                2,
                "",
                "fanfare: unknown flag --confg (did you mean --config?);"
                    + " see `fanfare completion --help`\n"));
  }

  @Test
  void errorMessageEscapesControlCharacters() {
    assertThat(CommandResult.run("\033[2J\n").err())
        .contains("command \\u001b[2J\\u000a")
        .hasLineCount(1);
  }

  @Test
  void missingCommandIsAUsageErrorThatListsTheCommands() {
    assertThat(CommandResult.run().exitCode()).isEqualTo(2);
    assertThat(CommandResult.run().err()).contains("Commands:");
  }
}
