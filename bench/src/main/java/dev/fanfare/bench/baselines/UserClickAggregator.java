package dev.fanfare.bench.baselines;

import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Groups a batch's clicks that have a user by hour and topic, so that each key takes one variadic
 * command.
 */
final class UserClickAggregator {
  private static final long HOUR_MILLIS = 3_600_000;

  private record TopicClicks(LongArrayList idHashes, List<String> users) {}

  private final Long2ObjectMap<Map<String, TopicClicks>> clicksByHourAndTopic =
      new Long2ObjectArrayMap<>();

  void addClick(BaselineEvent click) {
    TopicClicks clicks =
        clicksByHourAndTopic
            .computeIfAbsent(
                Math.floorDiv(click.timeMillis, HOUR_MILLIS), (long hour) -> new HashMap<>())
            .computeIfAbsent(
                click.subject, topic -> new TopicClicks(new LongArrayList(2), new ArrayList<>(2)));
    clicks.idHashes().add(click.computeIdHash());
    clicks.users().add(click.user);
  }

  void writeClicks(BatchScriptCall call, BaselineKeys keys) {
    for (var hour : clicksByHourAndTopic.long2ObjectEntrySet()) {
      writeHour(call, keys, hour.getLongKey(), hour.getValue());
    }
  }

  private static void writeHour(
      BatchScriptCall call,
      BaselineKeys keys,
      long epochHour,
      Map<String, TopicClicks> clicksByTopic) {
    long epochDay = Math.floorDiv(epochHour, 24);
    String boardUsers = keys.getBoardUsers(epochDay);
    MessagePackValues idHashes = new MessagePackValues();
    MessagePackValues users = new MessagePackValues();
    RespArguments groups = new RespArguments();
    clicksByTopic.forEach(
        (topic, clicks) -> {
          for (int index = 0; index < clicks.users().size(); ) {
            for (; index < clicks.users().size() && !idHashes.isFull(); index++) {
              idHashes.addHash(clicks.idHashes().getLong(index));
              users.add(clicks.users().get(index));
            }
            idHashes.drainTo(groups.add(topic));
            users.drainTo(groups.add(BaselineKeys.getTopicUsers(epochDay, topic)));
          }
          call.appendValues("PFADD", boardUsers, clicks.users().toArray(String[]::new));
        });
    call.getSection(BatchScriptCall.ScriptSection.USER_CLICKS)
        .add(keys.getIdSet(epochDay))
        .add(keys.getTopicRanking(epochDay))
        .add(keys.getHourlyTopicRanking(epochHour))
        .add(groups.size())
        .moveFrom(groups);
  }
}
