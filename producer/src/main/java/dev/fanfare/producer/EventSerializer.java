package dev.fanfare.producer;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.fanfare.events.Action;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Limits;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TimestampParser;
import java.io.UncheckedIOException;
import java.time.Instant;

/** Serializes an event, applying the validations that need the complete event or the send time. */
public final class EventSerializer {
  private EventSerializer() {}

  /**
   * Returns the Kafka record value of {@code event}. Throws {@link Refusal} if a processor would
   * reject it as invalid.
   */
  public static byte[] serializeEvent(Event event) {
    Action action = event.action();
    if (action instanceof LotteryDraw && event.id() == null) {
      throw new Refusal(Code.MISSING_FIELD, action.type() + " needs \"id\"");
    }
    event.checkArrival(System.currentTimeMillis());
    Instant time = event.time();
    if (time != null) {
      TimestampParser.checkIsSet(time);
    }
    byte[] json = writeJson(event);
    if ((action instanceof Post post && post.data() != null)
        || (action instanceof PostEdit edit && edit.data() != null)) {
      // Only the parser enforces the nesting and digit limits, and only `data` can exceed them.
      var unused = EventJson.read(json);
    }
    return json;
  }

  private static byte[] writeJson(Event event) {
    try {
      return EventJson.write(event);
    } catch (UncheckedIOException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof StreamConstraintsException) {
          throw new Refusal(
              Code.TOO_LARGE,
              "\"data\" is nested more than " + Limits.MAX_NESTING_DEPTH + " levels deep");
        }
      }
      throw e;
    }
  }
}
