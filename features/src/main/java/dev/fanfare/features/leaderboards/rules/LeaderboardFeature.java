package dev.fanfare.features.leaderboards.rules;

import dev.fanfare.events.Score;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.leaderboards.LeaderboardSchema;

/** Registers leaderboards. */
public final class LeaderboardFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    for (Score.Keep keep : Score.Keep.values()) {
      registry.addTables(LeaderboardSchema.getScores(keep));
    }
    registry
        .addTables(LeaderboardSchema.NAMES, LeaderboardSchema.LATEST_TIMES)
        .addRule(Score.class, new ScoreRule());
  }
}
