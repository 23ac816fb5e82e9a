package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Settings;
import dev.fanfare.features.api.TimestampedEvent;
import java.util.HashMap;
import java.util.Map;

/** Determines which board days of one shard have expired, from its clicks in offset order. */
final class ExpiredBoardDays {
  private record BoardDayKey(String board, long epochDay) {}

  private final Settings settings;
  private final Map<BoardDayKey, Long> expiryTimes = new HashMap<>();
  private long streamTimeMillis;

  ExpiredBoardDays(Settings settings) {
    this.settings = settings;
  }

  void addRecord(InputRecord input, boolean isInTargetPartition) {
    streamTimeMillis = input.streamTimeMillis;
    InputRecord.DecodedEvent decoded = input.decoded;
    if (isInTargetPartition && decoded != null && decoded.event().action() instanceof Click click) {
      // An event that the view rejected can only postpone the expiry, which retains more clicks.
      long expiryMillis =
          decoded.event().getRetentionStartMillis() + settings.getBoardRetentionMillis();
      expiryTimes.merge(toKey(click, decoded.event()), expiryMillis, Math::max);
    }
  }

  boolean isExpired(TimestampedEvent<Action> event) {
    return event.action() instanceof Click click
        && streamTimeMillis > expiryTimes.getOrDefault(toKey(click, event), Long.MAX_VALUE);
  }

  private BoardDayKey toKey(Click click, TimestampedEvent<Action> event) {
    return new BoardDayKey(
        click.board(), TimestampedEvent.toEpochDay(event.timeMillis(), settings.getZone()));
  }
}
