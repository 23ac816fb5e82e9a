package dev.fanfare.cli.replay.reader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.cli.replay.DryRunTestBase;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedRowsTest extends DryRunTestBase {
  private static final String CLICKS = "--set=type=click";
  private static final String NOW = "--set=time=now";

  private CommandResult replayJson(String content, String... flags) throws IOException {
    return replayContent(content.replace('\'', '"'), flags);
  }

  @Test
  void sessionsOfAShopLogReplayWithFlagsAlone() throws IOException {
    String sessions =
        """
        {'session':0,'events':[{'aid':11,'ts':1659304800025,'type':'clicks'},{'aid':12,'ts':1659304904511,'type':'carts'}]}
        {'session':1,'events':[{'aid':13,'ts':1659304800025,'type':'clicks'},{'aid'
        {'events':[{'aid':11,'ts':1659391200000,'type':'orders'},7],'session':2}
        {'session':3,'events':[]}
        {'session':4}
        """;
    CommandResult result =
        replayJson(
            sessions,
            "--rows=events",
            CLICKS,
            "--map=board=type",
            "--map=topic=aid",
            "--map=time=ts",
            "--where=session!=9",
            "--map=count=",
            "--map=user=session");
    assertThat(extractField("topic", result)).containsExactly("11", "12", "11");
    assertThat(extractField("board", result)).containsExactly("clicks", "carts", "orders");
    assertThat(result.err())
        .contains(
            "malformed: 3",
            "line 2: the line is not JSON",
            "line 3: an event must be",
            "line 5: the object has no array \"events\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':'page-1','by':'ana','data':{'items':[{'post':'p1'},{'post':'p2','by':'bo'}]}}",
        "{\n 'data': {\n 'items': [\n {'post':'p1'},\n {'post':'p2','by':'bo'}\n ]\n },\n 'by': 'ana'\n}\n",
        "[{'by':'ana','data':{'items':[{'post':'p1'}]}},{'data':{'items':[{'post':'p2'}]},'by':'bo'}]"
      })
  void rowsInheritOnlyTheEnclosingKeysThatAFlagNames(String document) throws IOException {
    CommandResult result =
        replayJson(document, "--rows=data.items", "--set=type=like", NOW, "--map=user=by");
    assertThat(extractField("user", result)).as(result.err()).containsExactly("ana", "bo");
    assertThat(extractField("id", result)).doesNotHaveDuplicates().doesNotContain("page-1");
  }

  @Test
  void documentLargerThanTheBufferIsStreamedAndALateKeyIsReported() throws IOException {
    String array =
        "'users':["
            + "1,".repeat(1 << 20)
            + "1],'items':["
            + "{'n':0},".repeat(110_000)
            + "{'n':1}]";
    String[] flags = {"--rows=items", CLICKS, NOW, "--map=topic=page", "--where=n=1"};
    assertThat(extractField("topic", replayJson("{'page':'a'," + array + "}", flags)))
        .containsExactly("a");
    assertThat(replayJson("{" + array + ",'page':'a'}", flags).err())
        .contains("move the key before the array");
  }

  @Test
  void wrappedArrayErrorNamesTheFlag() throws IOException {
    assertThat(replayJson("{'total':1,'items':[{'time':1}]}").err())
        .contains("\"items\", name it with --rows");
  }

  @Test
  void pathLeadsIntoArraysAndJsonStrings() throws IOException {
    String lines =
        "{'items':[{'sku':'a'},{'sku':'b'},{'sku':'c'}]}\n{'items':'[{},{\\'sku\\':\\'d\\'}]'}\n{'items':[{'sku':'e'}]}\n{'items':'[{'}\n";
    CommandResult result = replayJson(lines, CLICKS, NOW, "--map=topic=items.1.sku");
    assertThat(extractField("topic", result)).containsExactly("b", "d");
    assertThat(result.err())
        .contains("line 3: click needs \"topic\"", "line 4: \"items\" is not JSON");
  }

  @Test
  void keyIsBothAFieldAndTheStartOfAPath() throws IOException {
    CommandResult result =
        replayJson("{'data':{'by':'ana','n':1.10}}", "--set=type=post", NOW, "--map=user=data.by");
    assertThat(result.out()).contains("\"user\":\"ana\"", "\"data\":{\"by\":\"ana\",\"n\":1.10}");
  }

  @Test
  void emptyStringInAJsonCellRejectsOnlyItsRow() throws IOException {
    CommandResult result =
        replayContent(
            "properties;n\n{\"page\":\"\"};1\n{\"page\":\"a\"};2\n",
            CLICKS,
            NOW,
            "--map=topic=properties.page");
    assertThat(extractField("topic", result)).containsExactly("a");
    assertThat(result.err()).contains("line 2: \"topic\" is empty");
  }

  @Test
  void pathLeadsIntoATableCell() throws IOException {
    String rows =
        "time,properties\n2024-03-01,\"{\"\"page\"\":\"\"/lamps\"\"}\"\n2024-03-01,{oops\n";
    CommandResult result = replayContent(rows, CLICKS, "--map=topic=properties.page");
    assertThat(extractField("topic", result)).containsExactly("/lamps");
    assertThat(result.err()).contains("line 3: \"properties\" is not JSON");
    assertThat(replayContent(rows, CLICKS, "--map=topic=properties.pgae").exitCode()).isEqualTo(2);
  }
}
