package dev.fanfare.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanfare.cli.options.ArgumentResolver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Renders the chart with helm, and parses each container's arguments and variables. */
class HelmChartTest {
  private static final String CHART = "../deploy/helm/fanfare";

  @ParameterizedTest
  @CsvSource({
    "minimal, compact process serve upgrade",
    "full, compact ingest ingest process serve upgrade"
  })
  void everyContainerHasValidFlagsAndProbesItsOwnPort(String values, String expectedCommands)
      throws IOException {
    List<String> commands = new ArrayList<>();
    for (JsonNode containers : renderChart(values).findValues("containers")) {
      JsonNode container = containers.get(0);
      ParseResult command = parseContainer(container);
      commands.add(command.commandSpec().name());

      OptionSpec port =
          command
              .commandSpec()
              .findOption(
                  command.commandSpec().name().equals("serve") ? "--port" : "--metrics-port");
      List<JsonNode> probes = container.findValues("httpGet");
      assertThat(probes).hasSize(port == null ? 0 : 3);
      for (JsonNode probe : probes) {
        assertThat(probe.get("port").asInt()).isEqualTo(port.<Integer>getValue());
        assertThat(probe.get("path").asText()).isIn("/healthz", "/readyz", "/readyz?exclude=redis");
      }
      if (command.hasMatchedOption("--vote-points")) {
        assertThat(command.matchedOption("--vote-points").stringValues())
            .containsExactly("1000000");
      }
    }
    assertThat(commands).containsExactlyInAnyOrder(expectedCommands.split(" "));
  }

  /** Parses the command line, and asserts that every FANFARE_ variable sets one of its flags. */
  private static ParseResult parseContainer(JsonNode container) {
    Map<String, String> environment = new HashMap<>();
    for (JsonNode variable : container.get("env")) {
      environment.put(variable.get("name").asText(), variable.path("value").asText("from-secret"));
    }
    CommandLine root = Main.createCommandLine();
    ArgumentResolver resolver = new ArgumentResolver(root, Main::createCommandLine, environment);
    String[] arguments =
        container.get("args").valueStream().map(JsonNode::textValue).toArray(String[]::new);
    ParseResult command = root.parseArgs(resolver.resolveArguments(arguments)).subcommand();

    assertThat(
            command.matchedOptions().stream()
                .flatMap(option -> resolver.findSource(option).stream()))
        .containsExactlyInAnyOrderElementsOf(
            environment.keySet().stream().filter(name -> name.startsWith("FANFARE_")).toList());
    return command;
  }

  private static JsonNode renderChart(String values) throws IOException {
    Process helm =
        new ProcessBuilder(
                "helm",
                "template",
                "test",
                CHART,
                "--values",
                CHART + "/ci/" + values + "-values.yaml")
            .redirectErrorStream(true)
            .start();
    String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
    assertThat(helm.onExit().join().exitValue()).as(output).isZero();
    return new ObjectMapper().valueToTree(new Yaml().loadAll(output));
  }
}
