package dev.fanfare.bench.contenders;

import dev.fanfare.bench.rig.BenchmarkEnvironment;
import dev.fanfare.bench.rig.BenchmarkStopwatch;
import dev.fanfare.embedded.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs commands of the {@code bin/fanfare} under test. */
public record FanfareLauncher(BenchmarkEnvironment environment) {
  /** Starts {@code up} with {@code flags}, and waits until it is ready. */
  public ChildProcess startUp(List<String> flags, List<String> jvmOptions) {
    return environment
        .startProcess("fanfare-up", createCommand("up", flags), createVariables(jvmOptions))
        .awaitOutput("is ready at", BenchmarkEnvironment.START_TIMEOUT);
  }

  /** Runs {@code command} to its end, and returns the seconds that it took, JVM start included. */
  public double measureCommandSeconds(String command, List<String> flags, String... heapOptions) {
    List<String> jvmOptions = new ArrayList<>(List.of(heapOptions));
    if (environment.getOptions().isProfiling()) {
      jvmOptions.add(
          "-XX:StartFlightRecording=settings=profile,filename=" + createProfilePath(command));
    }
    BenchmarkStopwatch stopwatch = new BenchmarkStopwatch();
    environment.runProcess(
        "fanfare-" + command, createCommand(command, flags), createVariables(jvmOptions));
    return stopwatch.getElapsedSeconds();
  }

  /**
   * Starts a JFR recording of {@code process} under --profile. Returns the action that saves it.
   */
  public Runnable startProfile(ChildProcess process, String name) {
    if (!environment.getOptions().isProfiling()) {
      return () -> {};
    }
    runJcmd(process, "JFR.start", "settings=profile");
    return () -> runJcmd(process, "JFR.stop", "filename=" + createProfilePath(name));
  }

  private void runJcmd(ChildProcess process, String command, String option) {
    String pid = Long.toString(process.getHandle().pid());
    environment.runProcess(
        "jcmd",
        List.of(BenchmarkEnvironment.getJdkProgram("jcmd"), pid, command, "name=bench", option),
        Map.of());
  }

  private Path createProfilePath(String name) {
    Path path =
        environment
            .getOptions()
            .logDirectory()
            .resolve(environment.createUniqueName(name.replaceAll("\\W+", "-")) + ".jfr");
    System.err.println("  profile: " + path);
    return path;
  }

  private List<String> createCommand(String command, List<String> flags) {
    return Stream.concat(
            Stream.of(environment.getOptions().launcher().toString(), command), flags.stream())
        .toList();
  }

  private Map<String, String> createVariables(List<String> jvmOptions) {
    Stream<String> options =
        Stream.concat(jvmOptions.stream(), environment.getOptions().fanfareJvmOptions().stream());
    return Map.of("JAVA_OPTS", options.collect(Collectors.joining(" ")));
  }

  /** Starts the long-running {@code command}, without waiting for it. */
  public ChildProcess startCommand(String command, List<String> flags) {
    return environment.startProcess(
        "fanfare-" + command, createCommand(command, flags), createVariables(List.of()));
  }
}
