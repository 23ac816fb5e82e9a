package dev.fanfare.cli.run;

import dev.fanfare.processor.Processor;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The --session-timeout flag of the commands that join a consumer group. */
final class SessionTimeoutOption {
  private static final int MAX_SECONDS = 1800;

  @Option(
      names = "--session-timeout",
      paramLabel = "SECONDS",
      description =
          "How long an instance keeps its partitions with no heartbeat. Default: 10. Most brokers allow no less than 6.")
  private int seconds = (int) Processor.Options.DEFAULT.sessionTimeout().toSeconds();

  Duration toDuration() {
    if (seconds < 1 || seconds > MAX_SECONDS) {
      throw new IllegalArgumentException(
          "--session-timeout must be from 1 to " + MAX_SECONDS + ", not " + seconds);
    }
    return Duration.ofSeconds(seconds);
  }
}
