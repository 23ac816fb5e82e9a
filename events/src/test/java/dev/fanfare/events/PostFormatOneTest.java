package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class PostFormatOneTest {
  @Test
  void formatFieldStaysIgnored() {
    String json = "{'type':'post','user':'u','post':'p','format':'html'}";
    assertThat(parseAction(json, LogFormat.V1)).isEqualTo(new Post("u", "p"));
    assertThat(parseAction(json, LogFormat.V2))
        .isEqualTo(new Post("u", "p").withFormat(TextFormat.HTML));
  }

  @Test
  void unpairedSurrogateStaysRejected() {
    String json = "{'type':'post.edit','post':'p','title':'a\\ud83c'}";
    assertThatThrownBy(() -> parseAction(json, LogFormat.V1))
        .isInstanceOfSatisfying(
            Refusal.class, e -> assertThat(e.code()).isEqualTo(Code.INVALID_FIELD));
    assertThat(parseAction(json, LogFormat.V2)).isEqualTo(new PostEdit("p").withTitle("a\uFFFD"));
  }

  private static Action parseAction(String json, LogFormat format) {
    return EventJson.read(json.replace('\'', '"').getBytes(UTF_8), format)
        .toEvent(ZoneOffset.UTC)
        .action();
  }

  @Test
  void groupsAndReferencesStayIgnored() {
    String json = "{'type':'post','user':'u','post':'p','groups':['a'],'reply_to':'q'}";
    assertThat(parseAction(json, LogFormat.V1)).isEqualTo(new Post("u", "p"));
    assertThat(parseAction(json, LogFormat.V2))
        .isEqualTo(new Post("u", "p").withGroups(List.of("a")).withReplyTo("q"));
    assertThat(
            parseAction(
                "{'type':'post','user':'u','post':'p','groups':7,'repost_of':'p'}", LogFormat.V1))
        .isEqualTo(new Post("u", "p"));
  }
}
