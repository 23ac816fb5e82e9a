package dev.fanfare.cli.replay.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessLogInputTest extends DryRunTestBase {
  private static final String LOG =
      """
      192.0.2.1 - - [01/Mar/2024:23:30:00 -0800] "GET /lamps?a=1 HTTP/1.1" 200 512 "-" "A \\"B\\" \\xc3\\xa9"
      2001:db8::1 - ana b [01/Mar/2024:23:40:00 +0000] "POST /rugs HTTP/2.0" 304 -
      192.0.2.3 - - [01/Mar/2024:23:41:00 +0000] "GET /x HTTP/1.1" 200 1 "http://a.example/" "C" "192.0.2.9"
      192.0.2.4 - - [01/Mar/2024:23:42:00 +0000] "\\x16\\x03\\x01" 400 0 "-" "-"
      192.0.2.5 - - [01/Mar/2024:23:43:00 +0000] "GET /cut HTTP/1.1" 200 1 "-" "Mozi
      """;

  private CommandResult replayColumn(String column) throws IOException {
    return replayContent(
        LOG,
        "--format=access-log",
        "--set=type=click",
        "--set=topic=absent",
        "--map=topic=" + column);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ip; 192.0.2.1|2001:db8::1|192.0.2.3|192.0.2.4",
        "user; absent|ana b|absent|absent",
        "method; GET|POST|GET|absent",
        "path; /lamps|/rugs|/x|absent",
        "query; a=1|absent|absent|absent",
        "status; 200|304|200|400",
        "bytes; 512|absent|1|0",
        "referrer; absent|absent|http://a.example/|absent",
        "agent; A \"B\" é|absent|C|absent"
      })
  void columnHasItsValue(String column, String expected) throws IOException {
    assertThat(String.join("|", extractField("topic", replayColumn(column)))).isEqualTo(expected);
  }

  @Test
  void timeKeepsItsOffsetAndATruncatedLineIsRejected() throws IOException {
    CommandResult result = replayColumn("path");
    assertThat(extractField("time", result)).startsWith("2024-03-02T07:30:00Z");
    assertThat(result.err()).contains("malformed: 1", "line 5: the line is not in the common");
  }

  @Test
  void undeclaredFormatErrorNamesTheFlag() throws IOException {
    assertThat(replayContent(LOG, "--set=type=click", "--map=topic=path").err())
        .contains("--format access-log");
  }
}
