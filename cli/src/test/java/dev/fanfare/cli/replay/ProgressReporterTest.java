package dev.fanfare.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressReporterTest {
  private final StringWriter output = new StringWriter();
  private Duration now = Duration.ZERO;

  @Test
  void terminalOutputHasABarAndTheRemainingTime() {
    ProgressReporter progress =
        new ProgressReporter(new PrintWriter(output), true, 1000, () -> now.toNanos());
    progress.addBytes(250);
    now = Duration.ofSeconds(25);
    progress.reportReading(50_000);
    assertThat(output.toString())
        .startsWith("\r[#####---------------] 25% 50,000 rows, 2,000 a second, 1:15 left");
  }

  @Test
  void nonTerminalOutputHasOneLinePerInterval() {
    ProgressReporter progress =
        new ProgressReporter(new PrintWriter(output), false, -1, () -> now.toNanos());
    for (int second = 1; second <= 15; second++) {
      now = Duration.ofSeconds(second);
      progress.reportReading(100L * second);
    }
    progress.clearLine();
    assertThat(output.toString().lines()).containsExactly("1,000 rows, 100 a second");
  }
}
