package dev.fanfare.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfare.cli.Main;
import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PipeInputTest extends DryRunTestBase {
  static List<Arguments> listInputs() {
    String json = "{\"topic\":\"a\"}";
    return List.of(
        Arguments.of("", json + "\n", "--skip=0"),
        Arguments.of("[\n", json + ",\n", "--skip=0"),
        Arguments.of("", "{\"items\":[" + json + "]}\n", "--rows=items"),
        Arguments.of("Weekly export\ntopic;note\r", "a;b\r", "--skip=0"),
        Arguments.of("topic\n", "a\n", "--skip=0"),
        Arguments.of("topic\n", "a\n", "--format=copy"),
        Arguments.of("", "a b\n", "--columns=topic,note"));
  }

  @ParameterizedTest
  @MethodSource("listInputs")
  void rowIsSentWhileThePipeIsOpen(String header, String row, String flag) throws Exception {
    String pipe = tempDirectory.resolve("pipe").toString();
    assertThat(new ProcessBuilder("mkfifo", pipe).start().waitFor()).isZero();
    StringWriter out = new StringWriter();
    String[] arguments = {
      "replay", "--dry-run", pipe, "--source=s", "--set=type=click", "--set=time=now", flag
    };
    CompletableFuture<Integer> exitCode =
        CompletableFuture.supplyAsync(
            () ->
                Main.run(
                    Map.of(),
                    new PrintWriter(new BufferedWriter(out)),
                    new PrintWriter(new StringWriter()),
                    arguments));
    try (OutputStream writer = new FileOutputStream(pipe)) {
      writer.write(header.getBytes(UTF_8));
      for (int rowCount : List.of(1, 2)) {
        writer.write(row.getBytes(UTF_8));
        await().untilAsserted(() -> assertThat(out.toString()).hasLineCount(rowCount));
      }
      writer.write(header.startsWith("[") ? new byte[] {']'} : new byte[0]);
    }
    assertThat(exitCode.get()).isZero();
  }
}
