package dev.fanfare.integration.rules;

import static dev.fanfare.integration.rules.ScenarioFixture.formatEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.testkit.http.ApiClient;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests notifications and their read marker. */
class NotificationScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void itemsOfEveryTypeAreMergedAndDisappearWhenUndone() {
    fixture.sendAccepted(
        "{type:'post', user:'cy', post:'reply', reply_to:'root', content:'@ana', time:3}");
    assertThat(listItems("ana")).containsExactly("mention reply ['cy'] 1 true");
    fixture.sendAccepted(
        """
        {type:'post', user:'ana', post:'root', time:1}
        {type:'like', user:'bo', post:'root', time:2}
        {type:'post', user:'di', post:'repost', repost_of:'root', time:4}
        {type:'post', user:'ed', post:'mention', content:'@ana', time:5}
        {type:'follow', user:'fay', target:'ana', time:6}
        {type:'post', user:'ana', post:'own', reply_to:'root', content:'@ana', time:7}
        {type:'notifications.read', user:'ana', time:4}
        {type:'notifications.read', user:'ana', time:1}
        """);
    assertThat(listItems("ana"))
        .containsExactly(
            "follow null ['fay'] 1 true",
            "mention mention ['ed'] 1 true",
            "repost repost ['di'] 1 false",
            "reply reply ['cy'] 1 false",
            "like root ['bo'] 1 false");
    assertThat(fixture.selectFields("users/ana/notifications?limit=1", "unread")).isEqualTo("2");

    fixture.sendAccepted(
        """
        {type:'unfollow', user:'fay', target:'ana'}
        {type:'post.edit', post:'mention', content:'nobody'}
        {type:'post.delete', post:'root'}
        """);
    assertThat(listItems("ana")).containsExactly("mention reply ['cy'] 1 false");
  }

  @Test
  void ownHiddenAndUndoneLikesChangeNeitherTimeNorUsers() {
    fixture.sendAccepted(
        formatEach(
                "{type:'like', user:'liker%1$s', post:'liked', time:%1$s}", 1, 2, 3, 4, 6, 7, 8, 9)
            + """
            {type:'post', user:'poet', post:'liked', time:0}
            {type:'follow', user:'reader', target:'poet', time:5}
            {type:'like', user:'poet', post:'liked', time:10}
            {type:'unlike', user:'liker9', post:'liked'}
            {type:'user.ban', user:'liker8'}
            {type:'block', user:'liker7', target:'poet'}
            {type:'mute', user:'poet', target:'liker6'}
            {type:'notifications.read', user:'poet', time:4}
            """);
    assertThat(listItems("poet"))
        .containsExactly(
            "follow null ['reader'] 1 true", "like liked ['liker4','liker3','liker2'] 8 false");
    assertThat(fixture.selectFields("users/poet/notifications", "items/1/time unread"))
        .isEqualTo("1970-01-01T00:00:04Z 1");
  }

  @Test
  void listEndsAfterAThousandItemsOfEqualTimeAndCountsAHundredUnread() {
    Object[] numbers = IntStream.range(1000, 1600).boxed().toArray();
    fixture.sendAccepted(
        formatEach(
            "{type:'post', user:'star', post:'s%1$s', time:1} {type:'like', user:'fan', post:'s%1$s', time:2} {type:'follow', user:'f%1$s', target:'star', time:2}",
            numbers));
    assertThat(fixture.selectFields("users/star/notifications?limit=1", "items/0/post unread"))
        .isEqualTo("s1599 100");
    String cursor = fixture.selectFields("users/star/notifications?limit=599", "next");
    assertThat(
            fixture.selectFields(
                "users/star/notifications?limit=1000&cursor=" + cursor,
                "items/0/post items/1/users/0 items/400/users/0 next"))
        .isEqualTo("s1000 f1599 f1200 null");
    assertThat(fixture.selectFields("users/star/notifications?limit=1000&page=2", "items"))
        .isEqualTo("[]");
  }

  @Test
  void streamSendsThePageAgainWhenItIsRead() {
    fixture.sendAccepted("{type:'follow', user:'caller', target:'listener', time:1}");
    ApiClient client = fixture.getPipeline().getClient();
    String path = "/v1/users/listener/notifications";
    try (Stream<String> stream = client.openStream(path, "Accept", "text/event-stream").body()) {
      Iterator<String> events = stream.filter(line -> line.startsWith("data: ")).iterator();
      assertThat(events.next()).endsWith("\"unread\":1}");
      fixture.sendAccepted("{type:'notifications.read', user:'listener'}");
      assertThat(events.next()).endsWith("\"unread\":0}");
    }
    assertThat(client.get(path, "Accept", "text/csv").body())
        .endsWith(
            "\"follow\",\"1970-01-01T00:00:01Z\",\"\",\"[\"\"caller\"\"]\",\"1\",\"false\"\r\n");
  }

  private static List<String> listItems(String user) {
    return fixture.selectItemFields(
        "users/" + user + "/notifications", "type post users count unread");
  }
}
