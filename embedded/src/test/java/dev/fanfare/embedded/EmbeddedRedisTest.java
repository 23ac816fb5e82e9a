package dev.fanfare.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedRedisTest {
  private final Path executable =
      EmbeddedRedis.findExecutable(System.getenv("FANFARE_REDIS_SERVER"));
  private final int port = Ports.findFreePort();
  @TempDir Path directory;

  @Test
  void orphanedServerInSameDirectoryIsKilledBeforeStart() {
    try (ChildProcess orphan =
            EmbeddedRedis.start(executable, directory, port, EmbeddedRedis.DURABLE_OPTIONS);
        ChildProcess replacement =
            EmbeddedRedis.start(executable, directory, port, EmbeddedRedis.DURABLE_OPTIONS)) {
      assertThat(orphan.getHandle().isAlive()).isFalse();
      assertThat(replacement.getHandle().isAlive()).isTrue();
    }
  }

  @Test
  void serverInAnotherDirectoryKeepsItsPort() {
    try (ChildProcess other =
        EmbeddedRedis.start(executable, directory.resolve("a"), port, List.of())) {
      assertThatThrownBy(
              () -> EmbeddedRedis.start(executable, directory.resolve("b"), port, List.of()))
          .isInstanceOf(Unusable.class)
          .hasMessageContainingAll(":" + port, "--redis-port");
      assertThat(other.getHandle().isAlive()).isTrue();
    }
  }

  @Test
  void startupFailureNamesLogFile() {
    assertThatThrownBy(
            () -> EmbeddedRedis.start(executable, directory, port, List.of("--nonsense")))
        .hasMessageContainingAll("Redis did not start", "redis.log");
  }

  @Test
  void zeroFilledTailOfAppendOnlyFileIsDiscarded() throws IOException {
    EmbeddedRedis.start(executable, directory, port, EmbeddedRedis.DURABLE_OPTIONS).close();
    Path file = directory.resolve("appendonlydir/appendonly.aof.1.incr.aof");
    String completeCommand = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\n\0\r\n";
    for (String incompleteCommand : List.of("", "*3\r\n$3\r\nSE")) {
      Files.writeString(file, completeCommand + incompleteCommand + "\0".repeat(100_000));
      EmbeddedRedis.start(executable, directory, port, EmbeddedRedis.DURABLE_OPTIONS).close();
      assertThat(file).hasContent(completeCommand);
    }
  }
}
