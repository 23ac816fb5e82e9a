package dev.fanfare.cli.options;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ArgumentResolverTest {
  @TempDir Path tempDirectory;

  static final class SampleCommand {
    @Mixin final ServerOptions servers = new ServerOptions();
    @Mixin final SettingOptions settings = new SettingOptions();

    @Option(names = "--config")
    Path config;

    @Option(names = "--demo")
    boolean demo;

    @Option(names = "--where")
    List<String> where;

    @Parameters List<String> files;
  }

  private static SampleCommand parseArguments(Map<String, String> environment, String... args) {
    CommandLine commandLine = new CommandLine(new SampleCommand());
    commandLine.parseArgs(
        new ArgumentResolver(commandLine, () -> commandLine, environment).resolveArguments(args));
    return commandLine.getCommand();
  }

  private String writeConfigFile(String text) throws IOException {
    return Files.writeString(tempDirectory.resolve("my settings"), text).toString();
  }

  @Test
  void flagOverridesEnvironmentAndEnvironmentOverridesConfigFile() throws IOException {
    String config = writeConfigFile("shards=1\nvoting-days=1\nvote-points=1\n");
    Map<String, String> environment =
        Map.of("FANFARE_SHARDS", "2", "FANFARE_VOTING_DAYS", "2", "FANFARE_CONFIG", config);
    assertThat(parseArguments(environment, "--shards", "3").settings.getProvidedSettings())
        .isEqualTo(Map.of(Setting.SHARDS, "3", Setting.VOTING_DAYS, "2", Setting.VOTE_POINTS, "1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "voting-days=14",
        "\uFEFFvoting-days = 14  \r\n\r\n",
        "# two weeks\n  Voting_Days: 14 # not 7\n",
        "--voting-days 14",
        "voting.days=\"14\"",
        "export FANFARE_VOTING_DAYS='14' # quoted\nFANFARE_ZONE=\n"
      })
  void configFileAcceptsCommonSyntaxes(String text) throws IOException {
    assertThat(
            parseArguments(Map.of(), "--config", writeConfigFile(text))
                .settings
                .getProvidedSettings())
        .isEqualTo(Map.of(Setting.VOTING_DAYS, "14"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "votng-days=secret | line 1: there is no setting named votng-days",
        "[secret] | line 1 must look like name = value",
        "redis | line 1: --redis needs a value",
        "demo=secret | line 1 must be true or false",
        "redis=secret;redis=b | --redis is set twice"
      })
  void invalidLineErrorNamesTheLineAndOmitsTheValue(String lines, String message)
      throws IOException {
    String config = writeConfigFile(lines.replace(';', '\n'));
    assertThatThrownBy(() -> parseArguments(Map.of(), "--config", config))
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  @Test
  void nonUtf8ConfigFileIsRejected() throws IOException {
    Path config = Files.writeString(tempDirectory.resolve("wide"), "shards=2", UTF_16);
    assertThatThrownBy(() -> parseArguments(Map.of(), "--config", config.toString()))
        .hasMessageEndingWith("save it as UTF-8");
  }

  @Test
  void booleanFlagInBothEnvironmentAndArgumentsIsTrue() {
    assertThat(parseArguments(Map.of("FANFARE_DEMO", "true"), "--demo").demo).isTrue();
    assertThat(parseArguments(Map.of("FANFARE_DEMO", "1")).demo).isTrue();
    assertThat(parseArguments(Map.of("FANFARE_DEMO", "False")).demo).isFalse();
  }

  @Test
  void valuesAreNotInterpolatedOrUnescaped() throws IOException {
    String uri = "redis://:${a}\\n#b@localhost";
    String config = writeConfigFile("redis=" + uri + "\nwhere=a=1\nwhere=b=2");
    SampleCommand sample =
        parseArguments(Map.of(), "--config", config, "--where=c=3", "--", "--odd");
    assertThat(sample.servers.findExternalRedisUri()).contains(uri);
    assertThat(sample.where).containsExactly("c=3");
    assertThat(sample.files).containsExactly("--odd");
    assertThat(parseArguments(Map.of(), "--config", config).where).containsExactly("a=1", "b=2");
  }

  @Test
  void kafkaConfigFileCanSetBootstrapServers() throws IOException {
    String config =
        writeConfigFile("\uFEFFbootstrap.servers=localhost:1 \r\nsecurity.protocol=SSL\r\n");
    var kafka = parseArguments(Map.of(), "--kafka-config", config).servers.getKafkaAccess();
    assertThat(kafka.bootstrap()).isEqualTo("localhost:1");
    assertThat(kafka.properties()).containsEntry("security.protocol", "SSL");
  }
}
