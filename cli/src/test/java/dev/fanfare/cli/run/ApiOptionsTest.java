package dev.fanfare.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.gateway.GatewayOptions;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ApiOptionsTest {
  @Test
  void keysAreRepeatableAndSeparatedOnlyByWhiteSpace() {
    GatewayOptions options =
        CommandLine.populateCommand(
                new ApiOptions(),
                "--port=0",
                "--write-key=old new",
                "--read-key=a,b",
                "--read-key=c")
            .toGatewayOptions();
    assertThat(options.writeKeys()).containsExactly("old", "new");
    assertThat(options.readKeys()).containsExactly("a,b", "c");
  }
}
