package dev.fanfare.integration.upgrade;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Namespace;
import dev.fanfare.events.Topic;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Events of every type that 0.1 knows, and records that 0.1 rejects or partly ignores. */
final class FormatOneEvents {
  static final int USER_COUNT = 6;
  static final int POST_COUNT = 12;
  private static final long SEED = 1;

  /** Each is formatted with two users, a post, a small number and the repetition's index. */
  private static final List<String> TEMPLATES =
      List.of(
          "'type':'follow','user':'%1$s','target':'%2$s'",
          "'type':'follow','user':'%2$s','target':'%1$s'",
          "'type':'unfollow','user':'%1$s','target':'%2$s'",
          "'type':'vote','user':'%1$s','post':'%3$s'",
          "'type':'vote','user':'%1$s','post':'%3$s','value':-1",
          "'type':'like','user':'%1$s','post':'%3$s'",
          "'type':'unlike','user':'%1$s','post':'%3$s'",
          "'type':'post.edit','post':'%3$s','title':'Edit %5$d'",
          "'type':'click','topic':'%3$s','board':'b','count':%4$d",
          "'type':'count','counter':'c%4$d','by':%5$d",
          "'type':'cart.add','user':'%1$s','item':'%3$s','quantity':%4$d",
          "'type':'cart.set','user':'%1$s','item':'%3$s','quantity':%4$d",
          "'type':'cart.remove','user':'%1$s','item':'%3$s'",
          "'type':'lottery.enter','lottery':'l','user':'%1$s%5$d'");

  /** Invalid or ignored in format 1, whatever later formats make of them. */
  private static final List<String> RAW_RECORDS =
      List.of(
          "{'type':'count','counter':'misrouted'}",
          "{'type':'post','user':'u0','post':'extra','reply_to':'p1','repost_of':'p2','groups':7,'format':'html','content':'<b>#a</b>'}",
          "{'type':'post.edit','post':'p3','title':'Edited','groups':['other'],'format':[]}",
          "{'type':'post.edit','post':'late','title':'Pending','groups':[],'format':7}",
          "{'type':'click','board':'b','topic':'p1','user':{}}",
          "{'type':'block','user':'u0','target':'u1'}",
          "{'type':'user.ban','user':'u1'}",
          "{'type':'user.erase','user':'u2'}",
          "{'type':'score','leaderboard':'s','user':'u1','value':1}",
          "{'type':'post','user':'u0','post':'surrogate','title':'\\ud800'}",
          "{'specversion':'1.0','type':'count','source':'s','id':'ce','data':{'counter':'c1'}}",
          "not JSON");

  private FormatOneEvents() {}

  /** Returns the events with ids. Sending them again must change nothing. */
  static String generateEvents() {
    Random random = new Random(SEED);
    List<String> bodies = new ArrayList<>();
    for (int post = 0; post < POST_COUNT; post++) {
      bodies.add(
          "'type':'post','user':'u%1$d','post':'p%2$d','group':'g%3$d','content':'Hi @u%3$d #tag%3$d https://a.example/%2$d','data':{'n':1.50}"
              .formatted(post % USER_COUNT, post, post % 2));
    }
    for (int index = 0; index < 20; index++) {
      for (String template : TEMPLATES) {
        int user = random.nextInt(USER_COUNT);
        int otherUser = (user + 1 + random.nextInt(USER_COUNT - 1)) % USER_COUNT;
        bodies.add(
            template.formatted(
                "u" + user,
                "u" + otherUser,
                "p" + random.nextInt(POST_COUNT),
                1 + random.nextInt(3),
                index));
      }
    }
    bodies.add("'type':'post.delete','post':'p0'");
    bodies.add("'type':'cart.clear','user':'u0'");
    bodies.add("'type':'lottery.draw','lottery':'l','winners':5");
    bodies.add("'type':'lottery.draw','lottery':'l','winners':2,'seed':'published'");
    bodies.add("'type':'vote','user':'u1','post':'late'");
    return toDoubleQuotes(
        IntStream.range(0, bodies.size())
            .mapToObj(index -> "{'id':'e" + index + "'," + bodies.get(index) + "}\n")
            .collect(Collectors.joining()));
  }

  /** Sends all events, and the raw records to partition 0 of the posts topic. */
  static void sendAll(ApiClient client, String kafka, Namespace namespace) {
    assertThat(client.sendEvents(generateEvents()).path("rejected")).isEmpty();
    try (var producer = new KafkaAccess(kafka).createProducer(Map.of())) {
      for (String record : RAW_RECORDS) {
        var unused =
            producer.send(
                new ProducerRecord<>(
                    namespace.topic(Topic.POSTS), 0, null, toDoubleQuotes(record).getBytes(UTF_8)));
      }
    }
    client.sync();
  }
}
