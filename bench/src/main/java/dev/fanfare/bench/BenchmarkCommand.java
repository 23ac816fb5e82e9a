package dev.fanfare.bench;

import dev.fanfare.bench.contenders.ContenderSpec;
import dev.fanfare.bench.input.Workloads;
import dev.fanfare.bench.report.BarChart;
import dev.fanfare.bench.report.BenchmarkResults;
import dev.fanfare.bench.report.MarkdownTables;
import dev.fanfare.bench.report.PerformanceGoal;
import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkOptions;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.bench.scenarios.BenchmarkScenario;
import dev.fanfare.bench.scenarios.BenchmarkScenarios;
import dev.fanfare.bench.scenarios.ScenarioRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark's command line. It runs in the root of a checkout. */
@Command(
    name = "scripts/bench",
    description =
        "Measures Fanfare beside its alternatives, prints the tables and draws the chart.",
    sortOptions = false)
public final class BenchmarkCommand implements Callable<Integer> {
  private static final Path DEFAULT_LAUNCHER = Path.of(".tools/fanfare/bin/fanfare");
  private static final String CHART_FILE_NAME = "benchmark.svg";

  @Parameters(
      paramLabel = "SCENARIO",
      completionCandidates = ScenarioNames.class,
      description = "${COMPLETION-CANDIDATES}. Default: headline and wide.")
  private List<String> scenarioNames = List.of();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "CONTENDER",
      description = "Run only these contenders.")
  private Set<String> contenderNames = new HashSet<>();

  @Option(
      names = "--runs",
      paramLabel = "COUNT",
      description = "Runs of each contender. Default: 2 in headline, 1 in wide.")
  private @Nullable Integer runCount;

  @Option(names = "--scale", description = "Multiplies every size and duration. Default: 1.")
  private double scale = 1;

  @Option(
      names = "--profile",
      description = "Record a JFR profile of each of Fanfare's timed intervals.")
  private boolean isProfiling;

  @Option(names = "--jvm", paramLabel = "OPTION", description = "An option for Fanfare's JVMs.")
  private List<String> fanfareJvmOptions = new ArrayList<>();

  @Option(
      names = "--fanfare",
      paramLabel = "FILE",
      description = "The bin/fanfare to measure. Default: this checkout's.")
  private Path launcher = DEFAULT_LAUNCHER;

  @Option(names = "--report", description = "Run nothing, and report the stored results.")
  private boolean isReportOnly;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean isHelpRequested;

  static final class ScenarioNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return BenchmarkScenarios.listNames().iterator();
    }
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new BenchmarkCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    if ((runCount != null && runCount < 1) || !(scale > 0)) {
      System.err.printf("--runs (%d) and --scale (%s) must be positive%n", runCount, scale);
      return 2;
    }
    if (!BenchmarkScenarios.listNames().containsAll(scenarioNames)) {
      System.err.printf(
          "scenarios %s must be among %s%n", scenarioNames, BenchmarkScenarios.listNames());
      return 2;
    }
    List<BenchmarkScenario> scenarios = BenchmarkScenarios.selectByNames(scenarioNames);
    List<String> validContenders =
        scenarios.stream()
            .flatMap(scenario -> scenario.contenders().stream())
            .map(ContenderSpec::name)
            .distinct()
            .toList();
    if (!validContenders.containsAll(contenderNames)) {
      System.err.printf("--only %s must be among %s%n", contenderNames, validContenders);
      return 2;
    }
    boolean isPublishable =
        scale == 1
            && contenderNames.isEmpty()
            && !isProfiling
            && fanfareJvmOptions.isEmpty()
            && launcher.equals(DEFAULT_LAUNCHER);
    Path directory =
        Files.createDirectories(
            Path.of(".tools", "bench", isPublishable ? "standard" : "trial-" + scale));
    List<String> failedNames = isReportOnly ? List.of() : runScenarios(scenarios, directory);
    System.out.println(formatTables(scenarios, directory));
    writeChart(scenarios, directory, directory.resolve(CHART_FILE_NAME));
    if (isPublishable) {
      publishResults(directory, Path.of("docs"));
    }
    failedNames.forEach(name -> System.err.println("FAILED: " + name));
    return failedNames.isEmpty() ? 0 : 1;
  }

  /** Returns the names of the scenarios that failed. Their stored results are deleted. */
  private List<String> runScenarios(List<BenchmarkScenario> scenarios, Path directory)
      throws IOException {
    List<String> failedNames = new ArrayList<>();
    Path logDirectory = directory.resolve("logs").toAbsolutePath();
    Utils.delete(logDirectory.toFile());
    var options =
        new BenchmarkOptions(
            launcher.toAbsolutePath(),
            fanfareJvmOptions,
            isProfiling,
            Files.createDirectories(logDirectory));
    try (BenchmarkEnvironment environment = new BenchmarkEnvironment(options)) {
      String machine = environment.describeMachine();
      for (BenchmarkScenario scenario : scenarios) {
        BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
        BenchmarkResults results = new BenchmarkResults(machine);
        List<ContenderSpec> contenders =
            scenario.contenders().stream()
                .filter(
                    contender ->
                        contenderNames.isEmpty() || contenderNames.contains(contender.name()))
                .toList();
        try {
          scenario
              .procedure()
              .measure(
                  new ScenarioRun(
                      environment,
                      scenario.name(),
                      contenders,
                      new Workloads(scale),
                      Objects.requireNonNullElse(
                          runCount, BenchmarkScenarios.getDefaultRunCount(scenario)),
                      results));
          results.mergeInto(getResultFile(directory, scenario));
        } catch (IOException | RuntimeException | AssertionError e) {
          LoggerFactory.getLogger(BenchmarkCommand.class)
              .error("Scenario {} failed", scenario.name(), e);
          failedNames.add(scenario.name());
          Files.deleteIfExists(getResultFile(directory, scenario));
        }
        environment.cleanUp();
        System.err.printf("%s took %.0f s%n", scenario.name(), stopwatch.getElapsedSeconds());
      }
    }
    return failedNames;
  }

  /** Rewrites only complete groups, so that a partial run removes no figure from the docs. */
  private static void publishResults(Path directory, Path docsDirectory) throws IOException {
    for (String group : List.of(BenchmarkScenarios.HEADLINE_GROUP, BenchmarkScenarios.WIDE_GROUP)) {
      List<BenchmarkScenario> scenarios = BenchmarkScenarios.selectByNames(List.of(group));
      if (scenarios.stream()
          .allMatch(scenario -> Files.exists(getResultFile(directory, scenario)))) {
        MarkdownTables.replaceInPage(
            docsDirectory.resolve("benchmarks.md"), group, formatTables(scenarios, directory));
        if (group.equals(BenchmarkScenarios.HEADLINE_GROUP)) {
          writeChart(scenarios, directory, docsDirectory.resolve(CHART_FILE_NAME));
        }
      }
    }
  }

  private static Path getResultFile(Path directory, BenchmarkScenario scenario) {
    return directory.resolve(scenario.name() + ".json");
  }

  private static BenchmarkResults readResults(List<BenchmarkScenario> scenarios, Path directory)
      throws IOException {
    return BenchmarkResults.readFiles(
        scenarios.stream().map(scenario -> getResultFile(directory, scenario)).toList());
  }

  private static String formatTables(List<BenchmarkScenario> scenarios, Path directory)
      throws IOException {
    List<PerformanceGoal> goals =
        scenarios.stream().flatMap(scenario -> scenario.goals().stream()).toList();
    return MarkdownTables.formatReport(readResults(scenarios, directory), goals);
  }

  private static void writeChart(List<BenchmarkScenario> scenarios, Path directory, Path file)
      throws IOException {
    Files.writeString(
        file,
        BarChart.renderSvg(readResults(scenarios, directory), BenchmarkScenarios.CHART_PANELS));
  }
}
