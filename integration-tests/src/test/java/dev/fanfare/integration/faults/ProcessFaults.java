package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Faults of a deployment's processors and gateways. */
record ProcessFaults(Deployment deployment) {

  private record ShardOwner(FanfareProcess processor, int shard) {}

  List<Fault> listFaults() {
    return List.of(
        Fault.createSlow(
            "kill -9 a processor", random -> awaitRandomOwner(random).processor().killAndRestart()),
        Fault.of("suspend a processor past its session timeout", this::suspendProcessor),
        Fault.createSlow("add a processor and stop another", this::replaceProcessor),
        Fault.createSlow("kill -9 a gateway", this::killGateway));
  }

  /**
   * Suspends a processor until its shard is reassigned. It resumes as a zombie with stale records
   * and caches.
   */
  private void suspendProcessor(RandomGenerator random) {
    ShardOwner owner = awaitRandomOwner(random);
    owner.processor().suspend();
    FaultTiming.waitUntil(
        "the suspended processor's shard to be reassigned",
        () ->
            findOwner(deployment.fetchStatus(), owner.shard())
                .filter(other -> !other.equals(owner))
                .isPresent());
    FaultTiming.sleepMillis(random.nextInt(500));
    owner.processor().resume();
  }

  private void replaceProcessor(RandomGenerator random) {
    FanfareProcess oldProcessor = awaitRandomOwner(random).processor();
    FanfareProcess newProcessor = deployment.startProcessor();
    FaultTiming.waitUntil(
        "the new processor to own a shard",
        () -> fetchOwners().stream().anyMatch(owner -> owner.processor().equals(newProcessor)));
    deployment.processors.remove(oldProcessor);
    assertThat(oldProcessor.stop())
        .as("a processor stops on SIGTERM")
        .isNotEqualTo(FanfareProcess.SIGKILL_EXIT_CODE);
  }

  private void killGateway(RandomGenerator random) {
    FanfareProcess gateway = deployment.gateways.get(random.nextInt(deployment.gateways.size()));
    FaultTiming.waitUntil("the gateway to be serving", gateway::hasStarted);
    gateway.killAndRestart();
  }

  /**
   * Waits for a running processor that owns a shard, so that the fault interrupts work in progress.
   */
  private ShardOwner awaitRandomOwner(RandomGenerator random) {
    int randomIndex = random.nextInt(Integer.MAX_VALUE);
    List<ShardOwner> owners =
        FaultTiming.await("a processor to own a shard")
            .until(this::fetchOwners, current -> !current.isEmpty());
    return owners.get(randomIndex % owners.size());
  }

  private List<ShardOwner> fetchOwners() {
    JsonNode status = deployment.fetchStatus();
    return IntStream.range(0, Deployment.SETTINGS.getShardCount())
        .mapToObj(shard -> findOwner(status, shard))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<ShardOwner> findOwner(JsonNode status, int shard) {
    String name = status.path("shards").path(shard).path("processor").asText();
    return deployment.processors.stream()
        .filter(processor -> name.startsWith(processor.getProcessorIdPrefix()))
        .findFirst()
        .map(processor -> new ShardOwner(processor, shard));
  }
}
