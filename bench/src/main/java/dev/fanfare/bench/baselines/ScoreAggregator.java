package dev.fanfare.bench.baselines;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reduces a batch's deduplicated scores to one for each user, and writes them in bulk. */
final class ScoreAggregator {
  private static final int MAX_USERS_PER_COMMAND = 1000;

  private record LeaderboardKey(String name, String keep) {}

  private final Map<LeaderboardKey, Map<String, BaselineEvent>> scoresByLeaderboard =
      new HashMap<>();

  /** Adds {@code score}, which may be modified afterwards. */
  void addScore(BaselineEvent score) {
    scoresByLeaderboard
        .computeIfAbsent(new LeaderboardKey(score.subject, score.keep), key -> new HashMap<>())
        .merge(score.user, score, ScoreAggregator::mergeScores);
  }

  private static BaselineEvent mergeScores(BaselineEvent earlier, BaselineEvent later) {
    return switch (later.keep) {
      case "max" -> later.amount > earlier.amount ? later : earlier;
      case "min" -> later.amount < earlier.amount ? later : earlier;
      case "latest" -> later.timeMillis >= earlier.timeMillis ? later : earlier;
      default -> {
        earlier.amount = Math.addExact(earlier.amount, later.amount);
        yield earlier;
      }
    };
  }

  void writeScores(BatchScriptCall call, BaselineKeys keys) {
    scoresByLeaderboard.forEach(
        (leaderboard, scoresByUser) -> {
          String key = keys.getLeaderboard(leaderboard.name(), leaderboard.keep());
          List<BaselineEvent> scores = List.copyOf(scoresByUser.values());
          for (int start = 0; start < scores.size(); start += MAX_USERS_PER_COMMAND) {
            List<BaselineEvent> chunk =
                scores.subList(start, Math.min(scores.size(), start + MAX_USERS_PER_COMMAND));
            switch (leaderboard.keep()) {
              case "max" -> writeBest(call, key, "GT", chunk);
              case "min" -> writeBest(call, key, "LT", chunk);
              case "latest" -> writeLatest(call, key, chunk);
              default ->
                  chunk.forEach(
                      score ->
                          call.addCommand(
                              "ZINCRBY", key, Integer.toString(score.amount), score.user));
            }
          }
        });
  }

  private static void writeBest(
      BatchScriptCall call, String key, String comparison, List<BaselineEvent> scores) {
    List<String> command = new ArrayList<>(List.of("ZADD", key, comparison));
    scores.forEach(
        score -> Collections.addAll(command, Integer.toString(score.amount), score.user));
    call.addCommand(command.toArray(String[]::new));
  }

  private static void writeLatest(BatchScriptCall call, String key, List<BaselineEvent> scores) {
    MessagePackValues users = new MessagePackValues();
    MessagePackValues timesAndValues = new MessagePackValues();
    for (BaselineEvent score : scores) {
      users.add(score.user);
      timesAndValues.add(Long.toString(score.timeMillis)).add(Integer.toString(score.amount));
    }
    RespArguments section = call.getSection(BatchScriptCall.ScriptSection.LATEST_SCORES).add(key);
    users.drainTo(section);
    timesAndValues.drainTo(section);
  }
}
