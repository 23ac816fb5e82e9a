package dev.fanfare.features.posts;

import static dev.fanfare.testkit.http.ApiClient.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.Field;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.TextFormat;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.store.schema.Codec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PostBodyTest {
  private static final Post POST = new Post("ana", "p1");

  @Test
  void entitiesAreOrderedByTitleContentLinkAndNeverSpanFields() {
    PostBody body =
        createBody(
            POST.withTitle("@cy http://t.example #a")
                .withContent("b# @bo @cy http://c.example http://t.example")
                .withLink("http://l.example"));
    assertThat(body.listMentions().merge()).containsExactly("cy", "bo");
    assertThat(body.listHashtags().merge()).containsExactly("a");
    assertThat(body.listUrls().merge())
        .containsExactly("http://t.example", "http://c.example", "http://l.example");
  }

  @Test
  void mentionsFieldOverridesExtractedMentions() {
    Post post = POST.withContent("@bo");
    assertThat(createBody(post.withMentions(List.of("c y", "di", "c y"))).listMentions().merge())
        .containsExactly("c y", "di");
    assertThat(createBody(post.withMentions(List.of())).listMentions().merge()).isEmpty();
  }

  @Test
  void entityThatAnotherFieldContainsIsNeitherAddedNorRemoved() {
    PostBody before = createBody(POST.withTitle("#a #b").withContent("#a #c"));
    PostBody after = applyEdit(before, new PostEdit("p1").withTitle("#c #d"));
    assertThat(before.listHashtags().subtract(after.listHashtags())).containsExactly("b");
    assertThat(after.listHashtags().subtract(before.listHashtags())).containsExactly("d");
  }

  @Test
  void storedBodyOmitsKeyAndStateAndCopiesOnlyEditedFields() {
    Post post = new Post("u".repeat(500), "p".repeat(500)).withGroup("g".repeat(500));
    PostBody body = createBody(post.withTitle("t".repeat(100)).withContent("c".repeat(1000)));
    assertThat(PostSchema.BODIES.getCodec().encode(body)).hasSizeBetween(1100, 1130);
    for (String title : List.of("a", "b")) {
      body = applyEdit(body, new PostEdit(post.post()).withTitle(title.repeat(100)));
    }
    assertThat(PostSchema.BODIES.getCodec().encode(body)).hasSizeBetween(1200, 1240);
  }

  @Test
  void originalValuesSurviveEditsAndEncoding() {
    PostBody body =
        createBody(
            POST.withData(parseObject("{\"a\":1.10,\"b\":[null]}"))
                .withMentions(List.of("bo"))
                .withTallies(3, 0));
    body = applyEdit(body, new PostEdit("p1").withTitle("new").withData(parseObject("{}")));
    PostFields fields =
        applyEdit(body, new PostEdit("p1").withData(parseObject("{\"c\":1}"))).fields();
    assertThat(fields.getJson(Field.DATA)).asString().isEqualTo("{\"c\":1}");
    assertThat(fields.matchesOriginal(Field.DATA, parseObject("{\"b\":[null],\"a\":1.10}")))
        .isTrue();
    assertThat(fields.matchesOriginal(Field.DATA, parseObject("{\"c\":1}"))).isFalse();
    assertThat(fields.matchesOriginal(Field.TITLE, "new")).isFalse();
    assertThat(fields.matchesOriginal(Field.MENTIONS, List.of("bo"))).isTrue();
    assertThat(fields.matchesOriginal(Field.UP, 3L)).isTrue();
    assertThat(fields.matchesOriginal(Field.DOWN, 3L)).isFalse();
  }

  @Test
  void settingIsTheDefaultFormatOfContentAndNoneTurnsExtractionOff() {
    Post post =
        POST.withTitle("`#title`").withContent("`#code` #text").withLink("http://l.example");
    Settings markdown = new Settings(Map.of(Setting.TEXT_FORMAT, "markdown"));
    assertThat(PostBody.of(post, markdown).listHashtags().merge()).containsExactly("title", "text");
    assertThat(PostBody.of(post.withFormat(TextFormat.TEXT), markdown).listHashtags().merge())
        .containsExactly("title", "code", "text");
    PostBody body =
        PostBody.of(
            post.withFormat(TextFormat.HTML), new Settings(Map.of(Setting.TEXT_FORMAT, "none")));
    assertThat(body.listHashtags().merge()).isEmpty();
    assertThat(body.listUrls().merge()).containsExactly("http://l.example");
  }

  @Test
  void deepContentAndFormatFromSeparateEditsGiveOneResultInEitherOrder() {
    PostEdit content = new PostEdit("p1").withContent("<div>".repeat(200) + "#deep");
    PostEdit format = new PostEdit("p1").withFormat(TextFormat.HTML);
    PostBody body = applyEdit(applyEdit(createBody(POST), content), format);
    assertThat(body).isEqualTo(applyEdit(applyEdit(createBody(POST), format), content));
    assertThat(body.listHashtags().merge()).isEmpty();
  }

  private static ObjectNode parseObject(String json) {
    return (ObjectNode) parseJson(json);
  }

  private static PostBody createBody(Post post) {
    return encodeAndDecode(PostBody.of(post, Settings.DEFAULTS));
  }

  private static PostBody applyEdit(PostBody body, PostEdit edit) {
    return encodeAndDecode(
        body.withEdit(new TimestampedEvent<>(edit, null, 1, true, 1), Settings.DEFAULTS));
  }

  private static PostBody encodeAndDecode(PostBody body) {
    Codec<PostBody> codec = PostSchema.BODIES.getCodec();
    return codec.decode(codec.encode(body));
  }
}
