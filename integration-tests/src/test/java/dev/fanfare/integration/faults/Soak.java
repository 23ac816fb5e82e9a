package dev.fanfare.integration.faults;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The long-running fault test that {@code scripts/soak} starts. */
@Command(
    name = "scripts/soak",
    description = "Run rounds of the workload under faults, each on new servers, and verify each.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true)
public final class Soak implements Callable<Integer> {
  @Option(names = "--rounds", description = "Number of rounds. Rounds cycle through --layouts.")
  private int rounds = 4;

  @Option(names = "--events", description = "Events per round.")
  private long events = 2_500_000;

  @Option(
      names = "--mixed",
      description = "Percentage of events from the mixed workload; the rest are clicks and counts.")
  private int mixedPercent = 10;

  @Option(
      names = "--faults",
      description = "Faults per round. UP gets one eighth, as its faults never overlap.")
  private int faults = 64;

  @Option(names = "--seed", description = "Seed of the first round; incremented for each round.")
  private long seed = System.currentTimeMillis();

  @Option(
      names = "--layouts",
      split = ",",
      description = "Server topologies: ${COMPLETION-CANDIDATES}.")
  private List<DeploymentTopology> layouts = List.of(DeploymentTopology.values());

  public static void main(String[] arguments) {
    // A failed round leaves non-daemon threads running, which would keep the JVM alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              LoggerFactory.getLogger(Soak.class).error("The soak failed", failure);
              System.exit(1);
            });
    System.exit(new CommandLine(new Soak()).execute(arguments));
  }

  @Override
  public Integer call() {
    long start = System.nanoTime();
    Map<String, Integer> countsByFault = new TreeMap<>();
    long acceptedCount = 0;
    long retryCount = 0;
    long responseCount = 0;
    for (int round = 0; round < rounds; round++) {
      DeploymentTopology topology = layouts.get(round % layouts.size());
      System.out.printf("Round %d of %d: %s, seed %d%n", round + 1, rounds, topology, seed + round);
      TrafficGenerator traffic = new TrafficGenerator(seed + round, events, mixedPercent);
      FaultInjectionRun.RunResult result =
          new FaultInjectionRun(topology, seed + round, traffic, System.out::println)
              .run(any -> true, topology == DeploymentTopology.UP ? faults / 8 : faults);
      result.faults().forEach(name -> countsByFault.merge(name, 1, Integer::sum));
      acceptedCount += result.acceptedCount();
      retryCount += result.retryCount();
      responseCount += result.report().responseCount();
      System.out.printf(
          "Total: %,d faults, %,d events accepted, %,d requests retried, %,d responses equal to"
              + " the model's, %.0f s%n",
          countsByFault.values().stream().mapToInt(Integer::intValue).sum(),
          acceptedCount,
          retryCount,
          responseCount,
          (System.nanoTime() - start) / 1e9);
    }
    countsByFault.forEach((name, count) -> System.out.printf("%5d  %s%n", count, name));
    System.out.println("No accepted event was lost or counted twice.");
    return 0;
  }
}
