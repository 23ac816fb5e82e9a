package dev.fanfare.integration.upgrade;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.events.Namespace;
import dev.fanfare.testkit.servers.Polling;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs Fanfare 0.1, which {@code scripts/build-previous-release} builds. */
final class PreviousRelease {
  private static final Path HOME = Path.of("..", ".tools", "fanfare-0.1").toAbsolutePath();

  private static final String SENDER_SOURCE =
      """
      public class Sender {
        public static void main(String[] arguments) {
          var access = new dev.fanfare.log.KafkaAccess(arguments[0]);
          var namespace = new dev.fanfare.events.Namespace(arguments[1]);
          try (var producer = dev.fanfare.producer.Producer.connect(access, namespace)) {
            producer.send(new dev.fanfare.events.Count(arguments[2], 1));
          }
        }
      }
      """;

  private PreviousRelease() {}

  static void assumeBuilt() {
    assumeTrue(Files.isDirectory(HOME), "run scripts/build-previous-release");
  }

  /** Starts {@code fanfare command} and returns when it has completed startup. */
  static ChildProcess startCommand(Map<String, String> environment, String command) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("JAVA_OPTS", "-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    return startProcess(List.of(HOME.resolve("bin/fanfare").toString(), command), variables)
        .awaitOutput("Fanfare is ", Polling.TIMEOUT);
  }

  /** Starts a program that adds 1 to {@code counter} with 0.1's Java producer. */
  static ChildProcess startJavaSender(String kafka, Namespace namespace, String counter)
      throws IOException {
    Path source =
        Files.writeString(TempDirectories.create("sender").resolve("Sender.java"), SENDER_SOURCE);
    String executable = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return startProcess(
        List.of(
            executable,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            HOME + "/lib/*",
            source.toString(),
            kafka,
            namespace.name(),
            counter),
        Map.of());
  }

  private static ChildProcess startProcess(List<String> command, Map<String, String> environment) {
    return ChildProcess.start(
        "Fanfare 0.1", command, environment, TempDirectories.create("previous").resolve("output"));
  }
}
