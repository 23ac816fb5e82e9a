package dev.fanfare.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.terminal.TerminalEscaper;
import dev.fanfare.events.Event;
import dev.fanfare.events.Unusable;
import dev.fanfare.producer.EventSerializer;
import java.io.PrintWriter;
import java.time.Instant;

/** Prints events as JSON Lines instead of sending them. */
public final class DryRunSink implements EventSink {

  private final PrintWriter out;

  public DryRunSink(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void accept(Event event, long index) {
    String json = new String(EventSerializer.serializeEvent(event), UTF_8);
    Instant time = event.time();
    if (time != null) {
      // Replace epoch milliseconds with ISO 8601, so that a swapped day and month is visible. The
      // first match is the event's own field: "time" precedes "data", and quotes inside a string
      // are escaped.
      String epochMillisField = "\"time\":" + time.toEpochMilli();
      int timeIndex = json.indexOf("\"time\":");
      if (json.startsWith(epochMillisField, timeIndex)) {
        json =
            json.substring(0, timeIndex)
                + "\"time\":\""
                + time
                + '"'
                + json.substring(timeIndex + epochMillisField.length());
      }
    }
    out.append(TerminalEscaper.escape(json)).append('\n');
  }

  @Override
  public void publishBuffered() {
    flush();
  }

  @Override
  public void flush() {
    if (out.checkError()) {
      throw new Unusable("cannot write to standard output: it is closed, or the disk is full");
    }
  }
}
