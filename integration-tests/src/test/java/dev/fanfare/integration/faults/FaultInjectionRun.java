package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.producer.Producer;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.audit.VerificationReport;
import dev.fanfare.testkit.http.ApiResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Sends the workload to new servers while injecting faults, then verifies the API against the
 * model.
 */
final class FaultInjectionRun {
  /** Above this event count, single posts, links, timelines and relations are sampled. */
  private static final int MAX_FULLY_VERIFIED_EVENTS = 50_000;

  private static final int SAMPLE_SIZE = 300;
  private static final Duration CATCH_UP_TIMEOUT = Duration.ofMinutes(10);
  private static final List<String> READ_TARGETS =
      List.of("/v1/posts", "/v1/counters", "/v1/boards/topics?days=3", "/v1/users/user1/timeline");

  /**
   * The result of a run.
   *
   * @param faults the name of each fault that was observed to occur
   */
  record RunResult(
      List<String> faults, long acceptedCount, long retryCount, VerificationReport report) {}

  private final DeploymentTopology topology;
  private final long seed;
  private final TrafficGenerator traffic;
  private final Consumer<String> progressLog;
  private final long startNanos = System.nanoTime();
  private final Deployment deployment = new Deployment();
  private final WorkloadSender sender = new WorkloadSender(deployment);
  private final IrregularRecordProducer irregularRecords =
      new IrregularRecordProducer(deployment, sender);
  private final Queue<String> injectedFaults = new ConcurrentLinkedQueue<>();

  /** Completes when verification can begin, or exceptionally on the first failure in any thread. */
  private final CompletableFuture<Void> completion = new CompletableFuture<>();

  FaultInjectionRun(
      DeploymentTopology topology,
      long seed,
      TrafficGenerator traffic,
      Consumer<String> progressLog) {
    this.topology = topology;
    this.seed = seed;
    this.traffic = traffic;
    this.progressLog = progressLog;
  }

  /**
   * Injects each fault that matches {@code filter} once, then random faults until the total is
   * {@code minFaultCount}.
   */
  RunResult run(Predicate<Fault> filter, int minFaultCount) {
    try (deployment) {
      try {
        List<List<Fault>> sequences =
            new ArrayList<>(topology.start(deployment, sender, irregularRecords.asFault()));
        if (topology == DeploymentTopology.SINGLE || topology == DeploymentTopology.CLUSTER) {
          List<Fault> killFaults = new RepairFaults(deployment, sender).listKillFaults();
          sequences.add(killFaults);
          if (minFaultCount > 0 || killFaults.stream().anyMatch(filter)) {
            traffic.omitErasures();
          }
        }
        deployment.awaitReady();
        logProgress("ready");
        runWithFaults(planFaults(sequences, filter, minFaultCount));
        return verifyResponses();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "%s with seed %d: %s\nstatus: %s\nprocess output:\n%s"
                .formatted(
                    topology,
                    seed,
                    unwrapCause(e),
                    deployment.fetchStatus(),
                    deployment.getOutput()),
            e);
      } finally {
        completion.complete(null);
      }
    }
  }

  private static Throwable unwrapCause(Throwable failure) {
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  private List<List<Fault>> planFaults(
      List<List<Fault>> sequences, Predicate<Fault> filter, int minFaultCount) {
    Random random = new Random(seed);
    List<List<Fault>> plan = new ArrayList<>();
    sequences.forEach(
        sequence -> plan.add(new ArrayList<>(sequence.stream().filter(filter).toList())));
    while (countFaults(plan) < minFaultCount) {
      int sequence = random.nextInt(sequences.size());
      Fault fault = sequences.get(sequence).get(random.nextInt(sequences.get(sequence).size()));
      if (random.nextInt(2) < fault.weight()) {
        plan.get(sequence).add(fault);
      }
    }
    plan.forEach(sequence -> Collections.shuffle(sequence, random));
    return plan;
  }

  private static int countFaults(List<List<Fault>> plan) {
    return plan.stream().mapToInt(List::size).sum();
  }

  private void runWithFaults(List<List<Fault>> plan) {
    Producer producer = sender.connect();
    try {
      var unusedSupervisor = runMonitored(this::superviseAndRead);
      long quota = traffic.size() / countFaults(plan);
      List<CompletableFuture<Void>> sequences = new ArrayList<>();
      for (List<Fault> sequence : plan) {
        Random random = new Random(seed * 31 + sequences.size());
        sequences.add(
            runMonitored(() -> sequence.forEach(fault -> injectFault(fault, quota, random))));
      }
      var faults = CompletableFuture.allOf(sequences.toArray(CompletableFuture[]::new));
      var unusedSending =
          runMonitored(
              () -> {
                sender.run(producer, traffic, faults::isDone);
                logProgress("all events are accepted");
                awaitCatchUp();
                completion.complete(null);
              });
      completion.join();
    } finally {
      FaultTiming.runInBackground(() -> producer.close(Duration.ZERO))
          .exceptionally(alreadyReported -> null)
          .join();
    }
  }

  private CompletableFuture<Void> runMonitored(Runnable task) {
    return FaultTiming.runInBackground(task)
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                completion.completeExceptionally(failure);
              }
            });
  }

  private void injectFault(Fault fault, long quota, Random random) {
    sender.grantQuota(quota, completion::isDone);
    FaultTiming.sleepMillis(200 + random.nextInt(800));
    if (!completion.isDone()) {
      long start = System.nanoTime();
      fault.action().accept(random);
      injectedFaults.add(fault.name());
      logProgress("%s (%.1f s)".formatted(fault.name(), (System.nanoTime() - start) / 1e9));
    }
  }

  /**
   * Restarts processes that failed at startup, and asserts that every read succeeds or fails with a
   * retriable status.
   */
  private void superviseAndRead() {
    for (int iteration = 0; !completion.isDone(); iteration++) {
      deployment.restartFailedStartups();
      String target = READ_TARGETS.get(iteration % READ_TARGETS.size());
      ApiResponse response =
          deployment
              .clients
              .get(iteration / READ_TARGETS.size() % deployment.clients.size())
              .tryGet(target);
      assertThat(response.status() == 200 || response.isRetriable())
          .as(target + ": " + response)
          .isTrue();
      FaultTiming.sleepMillis(200);
    }
  }

  private void awaitCatchUp() {
    FaultTiming.await("the processors to catch up")
        .atMost(CATCH_UP_TIMEOUT)
        .until(() -> completion.isDone() || trySync());
  }

  /**
   * Returns true if a sync succeeds. Asserts that a failure is retriable and that no shard halted.
   */
  private boolean trySync() {
    ApiResponse response = deployment.trySync();
    if (response.status() == 200) {
      logProgress("caught up");
      return true;
    }
    assertThat(response.isRetriable()).as("sync: " + response).isTrue();
    assertThat(response.body()).doesNotContain("has halted");
    return false;
  }

  private RunResult verifyResponses() {
    int sampleSize = traffic.size() > MAX_FULLY_VERIFIED_EVENTS ? SAMPLE_SIZE : Integer.MAX_VALUE;
    VerificationReport report =
        new ApiVerifier(deployment.clients.get(0)).verify(sender.getModel(), sampleSize);
    logProgress(report.toString());
    report.assertNoMismatches("after " + injectedFaults.size() + " faults");
    FaultTiming.waitUntil(
        "status to be ready", () -> deployment.fetchStatus().path("ready").asBoolean());
    JsonNode rejections = deployment.fetchStatus().path("totals").path("refused");
    assertThat(rejections.path("malformed").asLong() + rejections.path("too_large").asLong())
        .as("poison pills among rejections " + rejections)
        .isEqualTo(irregularRecords.getPoisonPillCount());
    assertThat(deployment.getOutput()).doesNotContain("OutOfMemoryError");
    deployment
        .getOutput()
        .lines()
        .filter(line -> line.contains(" ERROR "))
        .limit(10)
        .forEach(this::logProgress);
    return new RunResult(
        List.copyOf(injectedFaults), sender.getAcceptedCount(), sender.getRetryCount(), report);
  }

  private void logProgress(String line) {
    progressLog.accept(
        "%s %5.1f s  %s".formatted(topology, (System.nanoTime() - startNanos) / 1e9, line));
  }
}
