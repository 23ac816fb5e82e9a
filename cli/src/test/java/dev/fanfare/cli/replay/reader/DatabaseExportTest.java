package dev.fanfare.cli.replay.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseExportTest extends DryRunTestBase {
  private static final String POSTS = "--set=type=post";
  private static final String CLICKS = "--set=type=click";

  @Test
  void quoteThatWouldJoinTsvLinesIsRejectedUnlessTheFormatIsDeclared() throws IOException {
    String rows =
        "id\tuser\ttitle\ttime\nq1\tana\t\"Never\t2024-03-01\nq2\tbo\tLunch\t2024-03-02\nq3\tcy\t27\"\t2024-03-03\n";
    CommandResult undeclared = replayContent(rows, POSTS);
    assertThat(undeclared.exitCode()).isEqualTo(3);
    assertThat(undeclared.err()).containsPattern("line 2: .*--format csv.*--format copy");
    assertThat(extractField("id", undeclared)).containsExactly("q2", "q3");
    assertThat(extractField("title", replayContent(rows, POSTS, "--format=copy")))
        .containsExactly("\"Never", "Lunch", "27\"");
  }

  @Test
  void restOfAMultilineTsvCellIsNotReadAsARow() throws IOException {
    String rows = "content\tuser\ttime\n\"a\nb\"\tana\t2024-03-01\n";
    CommandResult undeclared = replayContent(rows, POSTS);
    assertThat(extractField("content", undeclared)).isEmpty();
    assertThat(extractField("content", replayContent(rows, POSTS, "--format=csv")))
        .containsExactly("a\nb");
  }

  @Test
  void copyFormatDecodesEscapes() throws IOException {
    String rows =
        """
        ana\tMenu\\n#soup\t2024-03-01 10:00:00+00\r
        bo\t\\\\N \\t\\xc3\\xa9\r\\n\t2024-03-01
        cy\ta\\
        b\\\tc\t2024-03-01
        di\t\\N\t2024-03-01
        short
        \\.
        """;
    CommandResult result =
        replayContent(rows, POSTS, "--format=copy", "--columns=user,content,time");
    assertThat(extractField("content", result))
        .containsExactly("Menu\n#soup", "\\N \té\r\n", "a\nb\tc", "null");
    assertThat(result.err()).contains("malformed: 1", "line 6: the row has 1 cell, not 3");
  }

  @Test
  void unquotedEscapedNullIsAbsent() throws IOException {
    String rows = "ana\tp1\t2024-03-01\n\\N\tp1\t2024-03-01\n\"\\N\"\tp1\t2024-03-01\n";
    CommandResult result = replayContent(rows, "--columns=user,post,time", "--set=type=like");
    assertThat(extractField("user", result)).containsExactly("ana", "\\N");
    assertThat(result.err()).contains("missing_field: 1", "line 2: like needs \"user\"");
    assertThat(
            replayContent(rows, "--columns=user,post,time", "--set=type=like", "--where=user!=\\N")
                .exitCode())
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--format=csv", "--format=copy"})
  void unquotedNullIsAmbiguousOnlyInAFieldThatTheEventUses(String format) throws IOException {
    String rows =
        "id\ttopic\ttarget\tcount\ttime\n"
            + "NULL\ta\tx\t1\t2024-03-01\n".repeat(2)
            + "e1\tb\tNULL\t1\t2024-03-01\ne2\tc\tx\tNULL\t2024-03-01\n";
    CommandResult undeclared = replayContent(rows, CLICKS, format);
    assertThat(extractField("id", undeclared)).containsExactly("e1");
    assertThat(undeclared.err())
        .contains(
            "line 2: \"id\" is NULL; give --null NULL",
            "line 5: \"count\" is NULL",
            "--as-written");
    assertThat(extractField("id", replayContent(rows, CLICKS, format, "--null=NULL")))
        .hasSize(4)
        .doesNotHaveDuplicates()
        .doesNotContain("NULL");
    assertThat(extractField("id", replayContent(rows, CLICKS, format, "--as-written")))
        .containsExactly("NULL", "NULL", "e1");
  }

  @Test
  void quotedNullAndNullInFreeTextAreText() throws IOException {
    CommandResult result = replayContent("user,title,time\n\"NULL\",NULL,2024-03-01\n", POSTS);
    assertThat(result.out()).contains("\"user\":\"NULL\"", "\"title\":\"NULL\"");
  }
}
