package dev.fanfare.features.leaderboards.rules;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Score;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.leaderboards.LeaderboardId;
import dev.fanfare.features.leaderboards.LeaderboardSchema;
import dev.fanfare.store.Outcome;
import dev.fanfare.store.schema.KeyFamily;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a user's highest, lowest, latest or summed value. A score that changes nothing writes
 * nothing, and a sum that would not be exact is rejected.
 */
public final class ScoreRule implements Rule<Score> {
  @Override
  public void prefetch(TimestampedEvent<Score> event, RuleContext context) {
    Score score = event.action();
    context.prefetch(
        score.keep() == Score.Keep.LATEST
            ? LeaderboardSchema.LATEST_TIMES
            : LeaderboardSchema.getScores(score.keep()),
        score.leaderboard(),
        score.user());
  }

  @Override
  public Outcome apply(TimestampedEvent<Score> event, RuleContext context) {
    Score score = event.action();
    boolean isNewUser =
        switch (score.keep()) {
          case MAX, MIN -> keepBest(score, context);
          case LATEST -> keepLatest(event, context);
          case SUM -> addToSum(score, context);
        };
    if (isNewUser) {
      String member = new LeaderboardId(score.leaderboard(), score.keep()).toMember();
      context.put(LeaderboardSchema.NAMES, KeyFamily.SHARD, member, 0L);
    }
    return Outcome.APPLIED;
  }

  /** Returns true if the user had no value. */
  private static boolean keepBest(Score score, RuleContext context) {
    Long before = getScore(score, context);
    long candidate = LeaderboardSchema.toScore(score.keep(), score.value());
    if (before == null || candidate > before) {
      putScore(score, candidate, context);
    }
    return before == null;
  }

  /** Returns true if the user had no value. */
  private static boolean keepLatest(TimestampedEvent<Score> event, RuleContext context) {
    Score score = event.action();
    Long storedMillis =
        context.get(LeaderboardSchema.LATEST_TIMES, score.leaderboard(), score.user());
    if (storedMillis == null || event.supersedes(storedMillis)) {
      context.put(
          LeaderboardSchema.LATEST_TIMES, score.leaderboard(), score.user(), event.timeMillis());
      putScore(score, score.value(), context);
    }
    return storedMillis == null;
  }

  /** Returns true if the user had no value. */
  private static boolean addToSum(Score score, RuleContext context) {
    Long before = getScore(score, context);
    long sum = (before == null ? 0 : before) + score.value();
    if (Math.abs(sum) > Score.MAX_MAGNITUDE) {
      throw new Refusal(
          Code.OUT_OF_RANGE,
          "\"value\" is %d, which would take the sum of user %s on leaderboard %s to a magnitude of 2^53 or more (current sum: %d)"
              .formatted(
                  score.value(),
                  Refusal.quote(score.user()),
                  Refusal.quote(score.leaderboard()),
                  before));
    }
    putScore(score, sum, context);
    return before == null;
  }

  private static @Nullable Long getScore(Score score, RuleContext context) {
    return context.get(
        LeaderboardSchema.getScores(score.keep()), score.leaderboard(), score.user());
  }

  private static void putScore(Score score, long storedScore, RuleContext context) {
    context.put(
        LeaderboardSchema.getScores(score.keep()), score.leaderboard(), score.user(), storedScore);
  }

  @Override
  public boolean requiresDeduplication(Score score) {
    return score.keep() == Score.Keep.SUM;
  }

  @Override
  public @Nullable String getDedupId(TimestampedEvent<Score> event) {
    // The separator is unambiguous because a name cannot contain a line feed.
    Score score = event.action();
    return event.id() == null
        ? null
        : score.leaderboard() + "\n" + score.keep() + "\n" + event.id();
  }
}
