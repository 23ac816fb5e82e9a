package dev.fanfare.cli.replay.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressedInputTest extends DryRunTestBase {
  private static final String HEADER = "type,topic,time\n";
  private static final String ROW = "click,a,2024-03-01\n";

  private static byte[] compress(String compressor, String text, int repeatCount)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(compressor, bytes)) {
      byte[] content = text.getBytes(UTF_8);
      for (int i = 0; i < repeatCount; i++) {
        out.write(content);
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] createZip(String... entryNames) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (String name : entryNames) {
        out.putNextEntry(new ZipEntry(name));
        out.write((HEADER + ROW).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz"})
  void concatenatedStreamsAreReadAndATruncatedOneFails(String compressor) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(compress(compressor, HEADER + ROW, 1));
    bytes.write(compress(compressor, ROW, 1));
    CommandResult result = replayContent(bytes.toByteArray());
    assertThat(result.out())
        .as(result.err())
        .hasLineCount(2)
        .isEqualTo(replayContent(HEADER + ROW + ROW).out());

    CommandResult truncated = replayContent(Arrays.copyOf(bytes.toByteArray(), bytes.size() - 6));
    assertThat(truncated.exitCode()).as(truncated.err()).isEqualTo(1);
    assertThat(truncated.err()).doesNotContain("null", "--encoding");
  }

  @Test
  void zipMustContainExactlyOneFile() throws IOException {
    assertThat(
            extractField(
                "topic", replayContent(createZip("logs/", "logs/a.csv", "__MACOSX/logs/._a.csv"))))
        .containsExactly("a");
    CommandResult result = replayContent(createZip("a.csv", "b.csv"));
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("exactly one file");
  }

  @Test
  void decompressionBombFailsBeforeAnyRowIsSent() throws IOException {
    CommandResult result = replayContent(compress("zstd", (HEADER + ROW).repeat(30_000), 200));
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("expands more than 500 times");
  }
}
