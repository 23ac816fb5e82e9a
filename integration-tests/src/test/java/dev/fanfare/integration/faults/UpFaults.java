package dev.fanfare.integration.faults;

import dev.fanfare.testkit.servers.RedisProcess;
import java.util.List;
import java.util.random.RandomGenerator;

/** Faults of {@code fanfare up}, which runs its broker in-process and Redis as a child process. */
record UpFaults(Deployment deployment, FanfareProcess up) {
  List<Fault> listFaults() {
    return List.of(
        Fault.of("kill -9 up", this::killUp), Fault.of("kill -9 the Redis of up", this::killRedis));
  }

  private void killUp(RandomGenerator random) {
    awaitProcessing(random);
    up.killAndRestart();
  }

  private void killRedis(RandomGenerator random) {
    awaitProcessing(random);
    ProcessHandle redis = RedisProcess.findChildOf(up.getProcess().getHandle());
    redis.destroyForcibly();
    redis.onExit().join();
  }

  private void awaitProcessing(RandomGenerator random) {
    FaultTiming.waitUntil(
        "up to be ready", () -> deployment.fetchStatus().path("ready").asBoolean());
    FaultTiming.sleepMillis(random.nextInt(1000));
  }
}
