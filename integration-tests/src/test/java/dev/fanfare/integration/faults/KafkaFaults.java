package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.RestartableProcess;
import java.time.Instant;
import java.util.List;
import java.util.random.RandomGenerator;

/** Faults of a deployment's Kafka brokers. */
record KafkaFaults(Deployment deployment, KafkaCluster kafka, WorkloadSender sender) {
  List<Fault> listFaults() {
    return List.of(
        Fault.createSlow("kill -9 a broker", this::killBroker),
        Fault.createSlow("suspend all brokers", this::suspendBrokers));
  }

  private void killBroker(RandomGenerator random) {
    RestartableProcess broker = kafka.getBrokers().get(random.nextInt(kafka.getBrokers().size()));
    assertThat(broker.isAlive()).as("the broker was running").isTrue();
    broker.kill();
    FaultTiming.sleepMillis(random.nextInt(1000));
    broker.restart();
  }

  /**
   * Simulates a network partition: suspended brokers keep their sockets open but do not respond.
   */
  private void suspendBrokers(RandomGenerator random) {
    Event probe = new Count("probe").withId("probe" + random.nextLong()).at(Instant.EPOCH);
    String probeJson = ApiClient.toJsonLines(List.of(probe));
    kafka.getBrokers().forEach(RestartableProcess::suspend);
    FaultTiming.waitUntil(
        "a writer to get 503",
        () ->
            deployment.clients.stream()
                .anyMatch(client -> client.tryPost("/v1/events", probeJson).status() == 503));
    kafka.getBrokers().forEach(RestartableProcess::resume);
    sender.enqueue(probe);
  }
}
