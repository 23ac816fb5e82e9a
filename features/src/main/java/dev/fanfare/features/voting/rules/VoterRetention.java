package dev.fanfare.features.voting.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.RetentionPolicy;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.store.schema.Table;

/**
 * Expires a post's voters --dedup-days after the later of the close of voting and the stream time
 * of its last vote.
 */
public final class VoterRetention implements RetentionPolicy {
  private static final long NEVER = Long.MAX_VALUE;

  /** Schedules the expiry of a new post's ballots. */
  public static void openVoting(String post, PostState state, RuleContext context) {
    long expiryMillis = computeVoterExpiryMillis(state, context.getSettings());
    if (expiryMillis != NEVER) {
      context.put(VoteSchema.EXPIRY_QUEUE, SHARD, post, expiryMillis);
    }
  }

  public static void deleteVoters(String post, PostState state, RuleContext context) {
    context.expireEntries(VoteSchema.BALLOTS, state.ballotCount());
    context.put(VoteSchema.EXPIRY_QUEUE, SHARD, post, null);
  }

  /** Purges the ballots of {@code post} ahead of its schedule. */
  public static void expireVoters(String post, RuleContext context) {
    new VoterRetention().purge(post, context);
    context.put(VoteSchema.EXPIRY_QUEUE, SHARD, post, null);
  }

  static long computeCloseTimeMillis(PostState post, Settings settings) {
    return settings.getVotingPeriodMillis() == 0
        ? NEVER
        : post.timeMillis() + settings.getVotingPeriodMillis();
  }

  static long computeVoterExpiryMillis(PostState post, Settings settings) {
    long closeTimeMillis = computeCloseTimeMillis(post, settings);
    return closeTimeMillis == NEVER
        ? NEVER
        : Math.max(closeTimeMillis, post.lastVoteAppendMillis())
            + settings.getDedupRetentionMillis();
  }

  @Override
  public long computeExpiryMillis(String post, RuleContext context) {
    return computeVoterExpiryMillis(getPostState(post, context), context.getSettings());
  }

  @Override
  public Topic getStreamTimeTopic() {
    return Topic.VOTES;
  }

  @Override
  public Table<Long> getExpiryQueue() {
    return VoteSchema.EXPIRY_QUEUE;
  }

  @Override
  public void purge(String post, RuleContext context) {
    PostState state = getPostState(post, context);
    context.expireEntries(VoteSchema.BALLOTS, state.ballotCount());
    context.put(PostSchema.STATES, SHARD, post, state.withVotersPurged());
  }

  @Override
  public void prefetch(String post, RuleContext context) {
    context.prefetch(PostSchema.STATES, SHARD, post);
  }

  private static PostState getPostState(String post, RuleContext context) {
    return context.getOrDefault(PostSchema.STATES, SHARD, post, PostState.UNSEEN);
  }
}
