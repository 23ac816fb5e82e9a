package dev.fanfare.processor.formatone;

import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Json;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Topic;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.log.DrawRecord;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts each draw to an event with its published result, because the view does not record who
 * had entered before it. The entrants must precede these events.
 *
 * @param secret the key of the winners' hashes
 */
record DrawConverter(FormatOneView view, ConvertedLogWriter writer, String secret) {
  /** An element of a {@code draws} hash. {@code number} is its 1-based position in its lottery. */
  record FormatOneDraw(long number, String seed, long entrants, List<@Nullable String> winners) {}

  void convertShard(int shard) {
    view.scanHashes(
        List.of(new ViewKey(shard, "drawn", FormatOneView.SHARD)),
        (key, lottery, drawCount) -> convertLottery(new ViewKey(shard, "draws", lottery)));
  }

  private void convertLottery(ViewKey draws) {
    Map<Long, String> idsByNumber = new TreeMap<>();
    view.scanHashes(
        List.of(draws),
        (key, id, json) -> idsByNumber.put(Json.read(json, FormatOneDraw.class).number(), id));
    String lottery = draws.entityId();
    for (String id : idsByNumber.values()) {
      FormatOneDraw draw =
          Json.read(view.fetchFields(draws, List.of(id)).get(0), FormatOneDraw.class);
      DrawRecord result =
          new DrawRecord(
              lottery,
              id,
              draw.seed(),
              draw.entrants(),
              DrawRecord.hashWinners(secret, draw.winners()));
      Event event =
          new LotteryDraw(lottery, Math.max(1, draw.winners().size()), draw.seed(), true)
              .withId(id);
      writer.appendRecord(
          Topic.LOTTERIES,
          draws.shard(),
          new ConvertedEvent(null, false, result, null).toHeader(),
          EventJson.write(event));
    }
  }
}
