package dev.fanfare.features.voting.rules;

import dev.fanfare.events.Vote;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.store.schema.MemberRetention;

/** Registers votes. */
public final class VoteFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addPackedTable(
            VoteSchema.BALLOTS, new MemberRetention<>(PostSchema.STATES, PostState::retainsBallots))
        .addTimingDependentTables(VoteSchema.EXPIRY_QUEUE)
        .addRule(Vote.class, new VoteRule())
        .addRetentionPolicy(new VoterRetention());
  }
}
