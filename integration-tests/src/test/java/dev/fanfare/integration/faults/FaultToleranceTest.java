package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Injects each kind of fault once. {@code -Dfaults.seed=N} selects another order and workload. */
class FaultToleranceTest {
  private static final long SEED = Long.getLong("faults.seed", 1);
  private static final int EVENT_COUNT = 3000;

  @Test
  void survivesConcurrentProcessKafkaAndRedisFaults() {
    assertSurvivesFaults(
        DeploymentTopology.SINGLE,
        "kill -9 a processor",
        "suspend a processor past its session timeout",
        "add a processor and stop another",
        "kill -9 a gateway",
        "kill -9 Redis and restart it empty",
        "restore Redis from a stale snapshot",
        "drop the reply to a commit",
        "Redis out of memory",
        "suspend all brokers",
        "aborted, null and poison records");
  }

  @Test
  void survivesClusterNodeLossAndSlotMigration() {
    assertSurvivesFaults(
        DeploymentTopology.CLUSTER,
        "kill -9 a broker",
        "kill -9 a Cluster primary",
        "migrate a shard's slot",
        "FLUSHALL");
  }

  @Test
  void survivesSentinelFailover() {
    assertSurvivesFaults(
        DeploymentTopology.SENTINEL,
        "kill -9 a Sentinel primary",
        "verify, export and rebuild",
        "step the broker's clock");
  }

  @Test
  void survivesKillOfEmbeddedStack() {
    assertSurvivesFaults(DeploymentTopology.UP, "kill -9 up", "kill -9 the Redis of up");
  }

  @Test
  void survivesCompactionWithConcurrentFaults() {
    assertSurvivesFaults(
        DeploymentTopology.SINGLE,
        "kill -9 compact",
        "kill -9 a processor",
        "kill -9 Redis and restart it empty",
        "aborted, null and poison records");
  }

  /** Run with {@code -Dfaults.repair=true}. {@code scripts/soak} also injects these faults. */
  @Test
  @EnabledIfSystemProperty(named = "faults.repair", matches = "true")
  void survivesKillOfEachRemovalCommandOnThreeBrokers() {
    assertSurvivesFaults(
        DeploymentTopology.CLUSTER,
        "kill -9 compact",
        "kill -9 retract",
        "kill -9 namespace copy",
        "kill -9 a broker");
  }

  private static void assertSurvivesFaults(DeploymentTopology topology, String... faults) {
    FaultInjectionRun.RunResult result =
        new FaultInjectionRun(
                topology, SEED, new TrafficGenerator(SEED, EVENT_COUNT, 100), System.out::println)
            .run(fault -> List.of(faults).contains(fault.name()), 0);
    assertThat(result.faults()).containsExactlyInAnyOrder(faults);
    assertThat(result.acceptedCount()).isGreaterThan(EVENT_COUNT);
    assertThat(result.report().responseCount()).isGreaterThan(EVENT_COUNT / 10);
  }
}
