package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests posts, edits, deletes, likes, and the extraction of mentions, hashtags and URLs. */
class PostScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void secondPostIsDuplicateIfEqualAndRejectedOtherwise() {
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'post', id:'twice', user:'ana', title:'first'}
                {type:'post.edit', post:'twice', title:'edited'}
                {type:'post', id:'twice', user:'ana', title:'first'}
                {type:'post', id:'twice', user:'ana', title:'second'}
                """))
        .containsExactly("3 post_exists");
    assertThat(fixture.selectFields("posts/twice", "title votes")).isEqualTo("edited 1");
  }

  @Test
  void latestEditWinsPerField() {
    fixture.sendAccepted(
        """
        {type:'post.edit', post:'edit', title:'newest', time:30}
        {type:'post', post:'edit', user:'ana', title:'t', content:'c', data:{n:0.25}, time:10}
        {type:'post.edit', post:'edit', title:'older', content:'changed', time:20}
        """);
    assertThat(fixture.selectFields("posts/edit", "title content data time"))
        .isEqualTo("newest changed {'n':0.25} 1970-01-01T00:00:10Z");
  }

  @Test
  void deleteIsFinalEvenIfItArrivesBeforePost() {
    fixture.sendAccepted("{type:'post.delete', post:'gone'}");
    fixture.sendAccepted(
        """
        {type:'post', post:'gone', user:'gus', group:'gone'}
        {type:'post.edit', post:'gone', title:'back?'}
        {type:'vote', post:'gone', user:'bo'}
        {type:'like', post:'gone', user:'bo'}
        """);
    assertThat(fixture.fetchStatusCode("posts/gone")).isEqualTo(404);
    assertThat(fixture.selectItemFields("posts?group=gone", "id")).isEmpty();
    assertThat(fixture.selectFields("posts/gone/likes", "items total")).isEqualTo("[] 0");
    assertThat(fixture.selectFields("users/gus", "posts")).isEqualTo("0");
  }

  @Test
  void anyIdCanBeLikedAndLatestEventTimeWins() {
    fixture.sendAccepted(
        """
        {type:'like', user:'ana', post:'photo', time:1}
        {type:'like', user:'bo', post:'photo', time:2}
        {type:'unlike', user:'cy', post:'photo', time:4}
        {type:'like', user:'cy', post:'photo', time:3}
        """);
    assertThat(fixture.selectItemFields("posts/photo/likes", "user time"))
        .containsExactly("bo 1970-01-01T00:00:02Z", "ana 1970-01-01T00:00:01Z");
    assertThat(fixture.selectFields("posts/photo/likes/cy", "liked")).isEqualTo("false");
    assertThat(fixture.fetchStatusCode("posts/photo")).isEqualTo(404);
  }

  @Test
  void likesRankingOmitsPostsWithoutLikes() {
    fixture.sendAccepted(
        """
        {type:'like', user:'bo', post:'liked'}
        {type:'post', user:'ana', post:'liked', group:'likes', time:'2001-01-01'}
        {type:'post', user:'ana', post:'unliked', group:'likes'}
        """);
    assertThat(
            fixture.selectItemFields(
                "posts?sort=likes&group=likes&viewer=bo", "id likes viewer/liked"))
        .containsExactly("liked 1 true");
  }

  @Test
  void mentionsAndHashtagsFollowEditsAndDeletes() {
    String board = "boards/hashtags?date=2020-01-25";
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'t1', content:'@张三 #春节 快乐# #Redis #redis', time:'2020-01-25'}
        {type:'post', user:'ana', post:'t2', content:'@张三 #REDIS', mentions:['mo'], time:'2020-01-25'}
        """);
    assertThat(fixture.selectItemFields("users/%E5%BC%A0%E4%B8%89/mentions", "id"))
        .containsExactly("t1");
    assertThat(fixture.selectItemFields(board, "topic count"))
        .containsExactly("redis 2", "春节 快乐 1");

    fixture.sendAccepted(
        """
        {type:'post.edit', post:'t1', content:'@mo #kafka'}
        {type:'post.delete', post:'t2'}
        """);
    assertThat(fixture.selectItemFields("users/%E5%BC%A0%E4%B8%89/mentions", "id")).isEmpty();
    assertThat(fixture.selectItemFields("users/mo/mentions", "id")).containsExactly("t1");
    assertThat(fixture.selectItemFields(board, "topic count")).containsExactly("kafka 1");
  }

  @Test
  void shortCodeResolvesWhileLivePostContainsUrl() {
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'l1', content:'请看https://example.com/a。'}
        {type:'post', user:'bo', post:'l2', link:'https://example.com/a'}
        """);
    assertThat(fixture.selectFields("posts/l1", "links/0/url links/0/short"))
        .isEqualTo("https://example.com/a /s/Lc4KTFBEG_w");
    fixture.sendAccepted("{type:'post.delete', post:'l1'}");
    assertThat(fixture.selectFields("links/Lc4KTFBEG_w", "url")).isEqualTo("https://example.com/a");
    fixture.sendAccepted("{type:'post.edit', post:'l2', link:'https://example.com/b'}");
    assertThat(fixture.fetchStatusCode("links/Lc4KTFBEG_w")).isEqualTo(404);
  }

  @Test
  void cursorVisitsEachPostOnceDespiteConcurrentWrites() {
    String post = "{type:'post', user:'ana', group:'tied', time:5, post:'tied-%s'}";
    fixture.sendAccepted(ScenarioFixture.formatEach(post, "b", "d", "f", "h"));
    String first = "posts?group=tied&limit=2";
    String next = fixture.selectFields(first, "next");
    fixture.sendAccepted(
        ScenarioFixture.formatEach(post, "z", "g", "c") + "{type:'post.delete', post:'tied-f'}");
    assertThat(fixture.selectItemFields("posts?group=tied&cursor=" + next, "id"))
        .containsExactly("tied-d", "tied-c", "tied-b");
  }

  @Test
  void entitiesFollowTheFormatOfTheContent() {
    String fields = "format hashtags";
    fixture.sendAccepted(
        "{type:'post', user:'ana', post:'md', content:'`#in` #out', format:'markdown', time:1}");
    assertThat(fixture.selectFields("posts/md", fields)).isEqualTo("markdown ['out']");
    fixture.sendAccepted("{type:'post.edit', post:'md', content:'`#in` #new'}");
    assertThat(fixture.selectFields("posts/md", fields)).isEqualTo("markdown ['new']");
    fixture.sendAccepted("{type:'post.edit', post:'md', format:'text'}");
    assertThat(fixture.selectFields("posts/md", fields)).isEqualTo("text ['in','new']");
  }

  @Test
  void unknownFormatAndDeepMarkupAreRejected() {
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'post', user:'ana', post:'deep', format:'rtf'}
                {type:'post', user:'ana', post:'deep', format:'html', content:'DEEP'}
                {type:'post', user:'ana', post:'deep', format:'html', content:'flat'}
                {type:'post.edit', post:'deep', content:'DEEP'}
                """
                    .replace("DEEP", "<div>".repeat(10_000))))
        .containsExactly("0 invalid_field", "1 too_large", "3 too_large");
    assertThat(fixture.selectFields("posts/deep", "content")).isEqualTo("flat");
  }

  @Test
  void hashtagParametersAreNormalized() {
    fixture.sendAccepted(
        "{type:'post', user:'ana', post:'nm', content:'#NightMarket opens', time:'2020-02-02'}");
    assertThat(fixture.selectFields("boards/hashtags/topics/NightMarket?date=2020-02-02", "count"))
        .isEqualTo("1");
    assertThat(
            fixture.selectItemFields(
                "boards/hashtags/series?date=2020-02-02&topic=NIGHTMARKET&topic=N%C4%B0ghtmarket",
                "topic count"))
        .containsExactly("nightmarket 1");
  }

  @Test
  void unpairedSurrogateIsStoredAsReplacementCharacter() {
    fixture.sendAccepted(
        "{type:'post', user:'ana', post:'cut', title:'\\udf89😀', content:'Great match \\ud83c'}");
    assertThat(fixture.selectFields("posts/cut", "title content"))
        .isEqualTo("\uFFFD😀 Great match \uFFFD");
  }
}
