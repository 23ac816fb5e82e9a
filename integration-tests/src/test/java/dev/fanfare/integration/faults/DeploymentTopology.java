package dev.fanfare.integration.faults;

import dev.fanfare.testkit.servers.FaultInjectingProxy;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.RedisCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.RedisSentinel;
import dev.fanfare.testkit.servers.SharedServers;
import java.util.List;
import java.util.stream.Stream;

/** The server topologies that the fault suite covers. */
enum DeploymentTopology {
  /** One broker and a standalone Redis. */
  SINGLE,
  /**
   * Three brokers with replication factor 3, and a Redis Cluster of three primaries with replicas.
   */
  CLUSTER,
  /** One broker, and a Redis primary and replica monitored by Sentinel. */
  SENTINEL,
  /** The embedded servers of {@code fanfare up}. */
  UP;

  private static final int UP_HEAP_MEGABYTES = 768;

  /**
   * Starts the servers and processes, and returns the applicable faults grouped into sequences. The
   * faults of one sequence are injected serially; the sequences run concurrently.
   */
  List<List<Fault>> start(Deployment deployment, WorkloadSender sender, Fault irregularRecords) {
    Fault repairCommands = new RepairFaults(deployment, sender).createFault();
    return switch (this) {
      case SINGLE -> {
        KafkaCluster kafka = deployment.register(KafkaCluster.start(1));
        RedisProcess redis = deployment.register(RedisProcess.start());
        FaultInjectingProxy proxy = deployment.register(FaultInjectingProxy.start(redis.getUri()));
        yield List.of(
            startProcessorsAndGateways(
                deployment.useServers(kafka.getBootstrapServers(), proxy.getUri())),
            append(RedisFaults.forStandalone(redis, proxy), repairCommands),
            append(new KafkaFaults(deployment, kafka, sender).listFaults(), irregularRecords));
      }
      case CLUSTER -> {
        KafkaCluster kafka = deployment.register(KafkaCluster.start(3));
        RedisCluster redis = deployment.register(RedisCluster.startWithReplicas());
        yield List.of(
            startProcessorsAndGateways(
                deployment.useServers(kafka.getBootstrapServers(), redis.getUri())),
            append(RedisFaults.forCluster(redis), repairCommands),
            append(new KafkaFaults(deployment, kafka, sender).listFaults(), irregularRecords));
      }
      case SENTINEL -> {
        RedisSentinel redis = deployment.register(RedisSentinel.start());
        yield List.of(
            append(
                startProcessorsAndGateways(
                    deployment.useServers(SharedServers.getKafkaBootstrap(), redis.getUri())),
                irregularRecords),
            append(
                append(RedisFaults.forSentinel(redis), repairCommands),
                new ClockFaults(deployment, sender).createFault()));
      }
      case UP -> {
        FanfareProcess up = deployment.useEmbeddedServers().startUp(UP_HEAP_MEGABYTES);
        yield List.of(append(new UpFaults(deployment, up).listFaults(), irregularRecords));
      }
    };
  }

  private static List<Fault> startProcessorsAndGateways(Deployment deployment) {
    for (int i = 0; i < 2; i++) {
      deployment.startProcessor();
      deployment.startGateway();
    }
    return new ProcessFaults(deployment).listFaults();
  }

  private static List<Fault> append(List<Fault> faults, Fault fault) {
    return Stream.concat(faults.stream(), Stream.of(fault)).toList();
  }
}
