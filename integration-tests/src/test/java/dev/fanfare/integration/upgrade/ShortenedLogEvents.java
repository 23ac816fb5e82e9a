package dev.fanfare.integration.upgrade;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Action;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.log.EventLog;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.servers.TopicTimestamps;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Events whose traces in 0.1's view are more than their results: tombstones, expired state and
 * extreme values.
 */
final class ShortenedLogEvents {
  static final long OLD_MILLIS = Instant.parse("2020-01-01T12:00:00Z").toEpochMilli();

  private static final long TOMBSTONE_MILLIS = Instant.parse("2024-01-01T12:00:00Z").toEpochMilli();

  /** Reads whose responses depend on these events. */
  static final List<String> TARGETS =
      List.of(
          "posts/old?viewer=u1",
          "posts/large",
          "posts/p1?viewer=u3",
          "posts/edited",
          "boards/expired?date=2020-01-01",
          "boards/large",
          "counters/min",
          "counters/zero",
          "counters/forwarded",
          "counters/old",
          "posts/edited/likes",
          "users/u9/following",
          "lotteries/l2",
          "lotteries/empty");

  private ShortenedLogEvents() {}

  /**
   * Sends events that arrived years ago. Their voters, board day and ids expire with the next
   * events.
   */
  static void sendOldEvents(EventLog log, Settings settings) {
    List<String> topics = Topic.INPUTS.stream().map(log.getNamespace()::topic).toList();
    TopicTimestamps.setTimestampType(log.getAdmin(), topics, "CreateTime");
    String prefix = "{'type':'post','user':'u8','post':'large','content':'";
    List<String> events =
        List.of(
            "{'type':'post','user':'u8','post':'old'}",
            prefix + "x".repeat(Limits.MAX_EVENT_BYTES - prefix.length() - 2) + "'}",
            "{'type':'vote','user':'u1','post':'old'}",
            "{'type':'vote','user':'u2','post':'old','value':-1}",
            "{'type':'vote','user':'u1','post':'large'}",
            "{'type':'click','board':'expired','topic':'t'}",
            "{'type':'count','counter':'old','id':'old','time':" + OLD_MILLIS + "}");
    try (var producer = log.getKafkaAccess().createProducer(Map.of())) {
      for (String json : events) {
        byte[] value = toDoubleQuotes(json).getBytes(UTF_8);
        Action action = EventJson.read(value).toEvent(ZoneOffset.UTC).action();
        var unused =
            producer.send(
                new ProducerRecord<>(
                    log.getNamespace().topic(action.type().getTopic()),
                    settings.computeShard(action.key()),
                    OLD_MILLIS,
                    null,
                    value));
      }
    }
    TopicTimestamps.setTimestampType(log.getAdmin(), topics, "LogAppendTime");
  }

  static void sendRecentEvents(ApiClient client) {
    List<String> events =
        new ArrayList<>(
            List.of(
                "{'type':'post','user':'u8','post':'edited','title':'first','content':'first','up':5}",
                "{'type':'post.edit','post':'edited','title':'second','time':%1$d}",
                "{'type':'post.edit','post':'edited','content':'second','mentions':[],'data':{'n':1e5}}",
                "{'type':'unlike','user':'u9','post':'edited','time':%1$d}",
                "{'type':'vote','user':'u9','post':'edited','value':0,'time':%1$d}",
                "{'type':'unfollow','user':'u9','target':'u8','time':%1$d}",
                "{'type':'like','user':'u9','post':'late'}",
                "{'type':'click','board':'hashtags','topic':'tag1','count':3}",
                "{'type':'click','board':'large','topic':'t','count':1000000000}",
                "{'type':'click','board':'large','topic':'t','count':7}",
                "{'type':'count','counter':'min','by':-9223372036854775808}",
                "{'type':'count','counter':'zero'}",
                "{'type':'count','counter':'zero','by':-1}",
                "{'type':'vote','user':'gone','post':'late'}",
                "{'type':'follow','user':'gone','target':'u8'}",
                "{'type':'lottery.enter','lottery':'erased','user':'gone'}",
                "{'type':'lottery.draw','lottery':'erased','id':'d'}",
                "{'type':'lottery.draw','lottery':'empty','id':'d'}",
                "{'type':'lottery.enter','lottery':'l2','user':'u3'}",
                "{'type':'lottery.draw','lottery':'l2','id':'d'}"));
    // More than a page of each kind of key.
    for (int index = 0; index < 300; index++) {
      events.add("{'type':'lottery.enter','lottery':'l2','user':'late" + index + "'}");
      events.add("{'type':'vote','user':'voter" + index + "','post':'edited'}");
      events.add("{'type':'like','user':'voter" + index + "','post':'edited'}");
    }
    assertThat(
            client
                .sendEvents(toDoubleQuotes(String.join("\n", events).formatted(TOMBSTONE_MILLIS)))
                .path("rejected"))
        .isEmpty();
  }

  /**
   * Sends events that tombstones and expired state must override or reject. They change no read.
   */
  static void sendSupersededEvents(ApiClient client) {
    String events =
        """
        {'type':'post.edit','post':'edited','title':'stale','content':'stale','time':%1$d}
        {'type':'like','user':'u9','post':'edited','time':%1$d}
        {'type':'vote','user':'u9','post':'edited','time':%1$d}
        {'type':'follow','user':'u9','target':'u8','time':%1$d}
        {'type':'post','user':'u0','post':'p0'}
        {'type':'post','user':'u8','post':'edited','title':'first','up':5}
        {'type':'vote','user':'u1','post':'old','time':%2$d}
        {'type':'click','board':'expired','topic':'t','time':%2$d}
        {'type':'count','counter':'old','id':'old','time':%2$d}
        """;
    assertThat(
            client
                .sendEvents(toDoubleQuotes(events.formatted(TOMBSTONE_MILLIS - 1, OLD_MILLIS)))
                .path("rejected")
                .findValuesAsText("code"))
        .containsExactly("too_late", "too_late", "too_late");
  }
}
