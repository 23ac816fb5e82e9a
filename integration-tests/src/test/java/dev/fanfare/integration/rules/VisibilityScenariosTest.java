package dev.fanfare.integration.rules;

import static dev.fanfare.integration.rules.ScenarioFixture.formatEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests bans, erasures, blocks and mutes. */
class VisibilityScenariosTest {
  @RegisterExtension
  static final ScenarioFixture fixture = new ScenarioFixture(Map.of(Setting.TIMELINE_SIZE, "3"));

  @Test
  void banHidesPostsFromFullPagesUntilUnban() {
    fixture.sendAccepted(
        formatPosts("spammer", "ban", 2, 4, 6) + formatPosts("writer", "ban", 1, 3, 5, 7));
    assertThat(listIds("posts?group=ban&sort=new&limit=2")).containsExactly("ban7", "ban6");
    fixture.sendAccepted(
        "{type:'user.ban', user:'spammer', time:10} {type:'user.unban', user:'spammer', time:9}");
    assertThat(listIds("posts?group=ban&sort=new&limit=2")).containsExactly("ban7", "ban5");
    assertThat(listIds("posts?group=ban&sort=new&limit=2&page=2")).containsExactly("ban3", "ban1");
    assertThat(listIds("users/spammer/posts")).isEmpty();
    assertThat(fixture.fetchStatusCode("posts/ban6")).isEqualTo(404);
    assertThat(fixture.selectFields("users/spammer", "posts")).isEqualTo("3");
    fixture.sendAccepted("{type:'user.unban', user:'spammer', time:10}");
    assertThat(listIds("posts?group=ban&sort=new&limit=2")).containsExactly("ban7", "ban6");
  }

  @Test
  void manyBansLeaveUserListFullAndTotalUnchanged() {
    Object[] botNumbers = IntStream.range(0, 2500).boxed().toArray();
    fixture.sendAccepted(
        "{type:'follow', user:'fan', target:'star', time:1}"
            + formatEach("{type:'follow', user:'bot%s', target:'star'}", botNumbers));
    fixture.sendAccepted(formatEach("{type:'user.ban', user:'bot%s'}", botNumbers));
    assertThat(fixture.selectItemFields("users/star/followers?limit=1", "user"))
        .containsExactly("fan");
    assertThat(fixture.selectFields("users/star/followers?limit=1", "total next"))
        .isEqualTo("2501 null");
  }

  @Test
  void shortLinkResolvesWhileAVisibleUserHoldsIt() {
    fixture.sendAccepted(
        formatEach(
            "{type:'post', user:'%1$s', post:'%1$s', link:'https://example.com/x'}",
            "holder1", "holder2"));
    String shortPath = fixture.selectFields("posts/holder1", "links/0/short");
    fixture.sendAccepted("{type:'user.ban', user:'holder1'}");
    assertThat(fixture.fetchStatusCode(shortPath.replace("/s/", "links/"))).isEqualTo(200);
    fixture.sendAccepted("{type:'user.ban', user:'holder2'}");
    assertThat(fixture.getPipeline().getClient().get(shortPath).status()).isEqualTo(404);
  }

  @Test
  void erasedUserReadsAsUnknownAndIsPendingEvenAfterUnban() {
    assertThat(fixture.selectFields("status", "erasures/pending erasures/oldest_seconds"))
        .isEqualTo("0 0");
    fixture.sendAccepted(
        """
        {type:'follow', user:'leaver', target:'friend'}
        {type:'cart.add', user:'leaver', item:'tea'}
        {type:'lottery.enter', lottery:'raffle', user:'leaver'}
        {type:'lottery.draw', lottery:'raffle', id:'first'}
        {type:'user.ban', user:'leaver'}
        """);
    assertThat(fixture.selectItemFields("lotteries/raffle/draws/first/winners", "user"))
        .containsExactly("leaver");
    fixture.sendAccepted(
        "{type:'user.erase', user:'leaver', time:1} {type:'user.unban', user:'leaver'}");
    assertThat(fixture.selectFields("users/leaver", "user following")).isEqualTo("leaver 0");
    assertThat(fixture.selectFields("users/leaver/cart", "lines")).isEqualTo("0");
    assertThat(fixture.selectFields("users/friend/followers", "items total")).isEqualTo("[] 1");
    assertThat(fixture.selectFields("lotteries/raffle", "entrants draws/0/winners"))
        .isEqualTo("1 [null]");
    assertThat(fixture.selectFields("status", "erasures/pending")).isEqualTo("1");
    // The age counts from the arrival, not from the event time.
    assertThat(fixture.fetchJson("status").at("/erasures/oldest_seconds").asLong())
        .isLessThan(3600);
    assertThat(fixture.getPipeline().getClient().get("/metrics").body())
        .contains("fanfare_erasures_pending 1.0\n", "\nfanfare_erasures_oldest_seconds ");
  }

  @Test
  void muteHidesPostsInOneDirectionAndTimelineSizeCountsVisiblePosts() {
    fixture.sendAccepted(
        formatPosts("quiet", "mute", 1, 2, 3)
            + formatPosts("loud", "mute", 4, 5, 6, 7)
            + formatPosts("reader", "mute", 0)
            + formatEach("{type:'follow', user:'reader', target:'%s'}", "quiet", "loud")
            + "{type:'mute', user:'reader', target:'loud', time:1}");
    assertThat(listIds("users/reader/timeline")).containsExactly("mute3", "mute2", "mute1");
    assertThat(listIds("posts?group=mute&sort=new&viewer=reader&limit=1")).containsExactly("mute3");
    assertThat(listIds("users/reader/posts?viewer=loud")).containsExactly("mute0");
    assertThat(fixture.fetchStatusCode("posts/mute7?viewer=reader")).isEqualTo(200);
    assertThat(fixture.selectItemFields("users/reader/mutes", "user time"))
        .containsExactly("loud 1970-01-01T00:00:01Z");
    fixture.sendAccepted("{type:'unmute', user:'reader', target:'loud'}");
    assertThat(listIds("users/reader/timeline")).containsExactly("mute7", "mute6", "mute5");
  }

  @Test
  void blockHidesPostsInBothDirectionsUntilBothUsersUnblock() {
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'by-ana', content:'@bo'}
        {type:'post', user:'bo', post:'by-bo', content:'@ana'}
        {type:'block', user:'ana', target:'bo'}
        {type:'block', user:'bo', target:'ana'}
        {type:'unblock', user:'bo', target:'ana'}
        """);
    assertThat(fixture.fetchStatusCode("posts/by-ana?viewer=bo")).isEqualTo(404);
    assertThat(fixture.fetchStatusCode("posts/by-bo?viewer=ana")).isEqualTo(404);
    assertThat(listIds("users/bo/mentions")).isEmpty();
    assertThat(fixture.selectItemFields("users/ana/blocks", "user")).containsExactly("bo");
    assertThat(fixture.selectItemFields("users/bo/blocks", "user")).isEmpty();
    fixture.sendAccepted("{type:'unblock', user:'ana', target:'bo'}");
    assertThat(listIds("users/bo/mentions")).containsExactly("by-ana");
    assertThat(
            fixture.sendAndGetRejections(
                "{type:'unmute', user:'bo', target:'ana'} {type:'block', user:'bo', target:'bo'}"))
        .containsExactly("1 invalid_field");
  }

  private static List<String> listIds(String route) {
    return fixture.selectItemFields(route, "id");
  }

  /** Formats one post for each of {@code times}, whose id is {@code group} and the time. */
  private static String formatPosts(String user, String group, Object... times) {
    return formatEach(
        "{type:'post', user:'"
            + user
            + "', group:'"
            + group
            + "', post:'"
            + group
            + "%1$s', time:%1$s}",
        times);
  }
}
