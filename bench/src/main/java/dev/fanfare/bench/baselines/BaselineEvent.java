package dev.fanfare.bench.baselines;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;

/**
 * A reusable event, parsed by Jackson's streaming API without validation. An absent string is
 * empty. The fields are public so that a subclass is a Flink POJO.
 */
public class BaselineEvent {
  /** The 64-bit hash function for ids and names. */
  public static final Hasher64 HASHER = Hashing.komihash5_0();

  private static final JsonFactory JSON_FACTORY = new JsonFactory();
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  public BaselineEventType type = BaselineEventType.CLICK;
  public String id = "";
  public long timeMillis;
  public String user = "";

  /** The topic, post, counter, leaderboard, lottery, cart item or followed user. */
  public String subject = "";

  public String title = "";
  public String content = "";

  /** The value, count, increment, quantity or number of winners. */
  public int amount;

  /** Set only by a score. It is transient, so that Flink does not serialize it for other types. */
  public transient String keep = "";

  /** Replaces every field with that of {@code json}. */
  public final void parseJson(byte[] json) {
    id = user = subject = title = content = "";
    amount = 1;
    try (JsonParser parser = JSON_FACTORY.createParser(json)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        parser.nextToken();
        switch (field) {
          case "type" -> type = BaselineEventType.fromJsonName(parser.getText());
          case "id" -> id = parser.getText();
          case "time" -> timeMillis = parser.getLongValue();
          case "user" -> user = parser.getText();
          case "topic", "post", "counter", "leaderboard", "lottery", "item", "target" ->
              subject = parser.getText();
          case "keep" -> keep = parser.getText();
          case "title" -> title = parser.getText();
          case "content" -> content = parser.getText();
          case "value", "count", "by", "quantity", "winners" -> amount = parser.getIntValue();
          default -> parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  final BaselineEvent copy() {
    BaselineEvent copy = new BaselineEvent();
    copy.type = type;
    copy.id = id;
    copy.timeMillis = timeMillis;
    copy.user = user;
    copy.subject = subject;
    copy.title = title;
    copy.content = content;
    copy.amount = amount;
    copy.keep = keep;
    return copy;
  }

  public final long computeEpochDay() {
    return Math.floorDiv(timeMillis, DAY_MILLIS);
  }

  /** Hashes the id to 64 bits, within the scope of the subject. */
  public final long computeIdHash() {
    return HASHER.hashCharsToLong(id) + subject.hashCode();
  }
}
