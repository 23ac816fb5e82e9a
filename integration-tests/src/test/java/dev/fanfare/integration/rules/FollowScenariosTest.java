package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests follows and the timelines and relations derived from them. */
class FollowScenariosTest {
  @RegisterExtension
  static final ScenarioFixture fixture =
      new ScenarioFixture(Map.of(Setting.TIMELINE_SIZE, "3", Setting.PUSH_FOLLOWERS, "1"));

  @Test
  void relationsAreDerivedFromFollows() {
    fixture.sendAccepted(
        formatFollows("james", "lison", "peter", "king", "av")
            + formatFollows("lison", "james", "av", "cjk", "king")
            + formatFollows("av", "deer", "cjk", "king"));
    assertThat(fixture.selectItemFields("users/james/common/lison", "user"))
        .containsExactly("av", "king");
    assertThat(fixture.selectItemFields("users/james/via/king", "user"))
        .containsExactly("av", "lison");
    assertThat(fixture.selectItemFields("users/james/suggestions?via=lison", "user"))
        .containsExactly("cjk");
    assertThat(fixture.selectItemFields("users/james/suggestions", "user mutual"))
        .containsExactly("cjk 2", "deer 1");
    assertThat(fixture.selectFields("users/james", "followers following")).isEqualTo("1 4");
    assertThat(fixture.selectFields("users/av/following/james", "following followed_by"))
        .isEqualTo("false true");
  }

  @Test
  void latestEventTimeWinsThenLogOrder() {
    fixture.sendAccepted(
        """
        {type:'unfollow', user:'ana', target:'star', time:2}
        {type:'follow', user:'ana', target:'star', time:1}
        {type:'unfollow', user:'bo', target:'star', time:2}
        {type:'follow', user:'bo', target:'star', time:2}
        {type:'follow', user:'cy', target:'star', time:1}
        """);
    assertThat(fixture.selectItemFields("users/star/followers", "user"))
        .containsExactly("bo", "cy");
    assertThat(fixture.selectFields("users/star/followers", "total")).isEqualTo("2");
  }

  @Test
  void timelineListsNewestLivePostsOfUserAndCurrentFollowees() {
    fixture.sendAccepted(
        """
        {type:'post', user:'di', post:'di1', time:1}
        {type:'post', user:'ed', post:'ed2', time:2}
        {type:'post', user:'di', post:'di3', time:3}
        {type:'post', user:'me', post:'me4', time:4}
        {type:'post', user:'ed', post:'ed5', time:5}
        """);
    fixture.sendAccepted(formatFollows("me", "di", "ed"));
    assertThat(fixture.selectItemFields("users/me/timeline", "id"))
        .containsExactly("ed5", "me4", "di3");
    assertThat(fixture.selectItemFields("users/me/inbox", "id"))
        .containsExactly("ed5", "di3", "ed2");

    fixture.sendAccepted("{type:'post.delete', post:'di3'}");
    assertThat(fixture.selectItemFields("users/me/inbox", "id"))
        .containsExactly("ed5", "ed2", "di1");
    fixture.sendAccepted("{type:'unfollow', user:'me', target:'ed'}");
    assertThat(fixture.selectItemFields("users/me/timeline", "id")).containsExactly("me4", "di1");
  }

  @Test
  void pushAndPullFanOutReturnSamePosts() {
    fixture.sendAccepted(formatFollows("first", "famous"));
    fixture.sendAccepted(formatFollows("second", "famous"));
    fixture.sendAccepted(
        """
        {type:'post', user:'famous', post:'news', title:'draft'}
        {type:'post.edit', post:'news', title:'final'}
        """);
    assertThat(fixture.selectItemFields("users/first/inbox", "id title"))
        .containsExactly("news final");
    assertThat(fixture.selectItemFields("users/second/inbox", "id title"))
        .containsExactly("news final");
  }

  private static String formatFollows(String user, String... targets) {
    return ScenarioFixture.formatEach(
        "{type:'follow', user:'" + user + "', target:'%s'}", (Object[]) targets);
  }
}
