package dev.fanfare.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.events.Unusable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
  @TempDir Path directory;

  @Test
  void newDirectoriesAreOwnerOnly() throws IOException {
    DataDirectory.open(directory.resolve("a/b")).close();
    assertThat(Files.getPosixFilePermissions(directory.resolve("a")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void newerFormatIsRejectedAndUnchanged() throws IOException {
    Path format = Files.writeString(directory.resolve("format"), "2\n");
    assertThatThrownBy(() -> DataDirectory.open(directory))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining("has data format \"2\"");
    assertThat(format).hasContent("2");
  }

  @Test
  void foreignDataIsRejected() throws IOException {
    Files.createDirectory(directory.resolve("redis"));
    assertThatThrownBy(() -> DataDirectory.open(directory))
        .hasMessageContaining("that Fanfare did not create");
  }

  @Test
  void regularFileIsRejected() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    assertThatThrownBy(() -> DataDirectory.open(file))
        .hasMessageContaining("is not a writable directory");
  }
}
