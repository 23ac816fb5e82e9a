package dev.fanfare.features.voting.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Vote;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.posts.PostSchema;
import dev.fanfare.features.posts.PostState;
import dev.fanfare.features.voting.VoteSchema;
import dev.fanfare.features.voting.VoteSchema.Ballot;
import dev.fanfare.store.Outcome;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps one vote per user and post: the latest by event time among those cast before voting closed.
 */
public final class VoteRule implements Rule<Vote> {
  @Override
  public void prefetch(TimestampedEvent<Vote> event, RuleContext context) {
    Vote vote = event.action();
    PostState post = context.prefetch(PostSchema.STATES, SHARD, vote.post());
    if (post == null || !post.live()) {
      context.prefetchPending(vote.post());
    }
    context.prefetchEntry(VoteSchema.BALLOTS, vote.user(), vote.post());
  }

  @Override
  public Outcome apply(TimestampedEvent<Vote> event, RuleContext context) {
    Vote vote = event.action();
    PostState post = context.getOrDefault(PostSchema.STATES, SHARD, vote.post(), PostState.UNSEEN);
    if (!post.live()) {
      return post.deleted() ? Outcome.APPLIED : Outcome.WAITING;
    }
    long closeTimeMillis = VoterRetention.computeCloseTimeMillis(post, context.getSettings());
    if (event.timeMillis() > closeTimeMillis) {
      throw new Refusal(
          Code.VOTING_CLOSED,
          "\"time\" is %s, but voting on %s closed at %s (--voting-days)"
              .formatted(
                  Instant.ofEpochMilli(event.timeMillis()),
                  Refusal.quote(vote.post()),
                  Instant.ofEpochMilli(closeTimeMillis)));
    }
    if (post.votersPurged()
        || event.streamTimeMillis()
            > VoterRetention.computeVoterExpiryMillis(post, context.getSettings())) {
      throw new Refusal(
          Code.TOO_LATE,
          "the voters of \"post\" %s have expired (--dedup-days=%d); run `fanfare rebuild` with a larger --dedup-days"
              .formatted(
                  Refusal.quote(vote.post()),
                  Duration.ofMillis(context.getSettings().getDedupRetentionMillis()).toDays()));
    }

    Ballot before = context.getEntry(VoteSchema.BALLOTS, vote.user(), vote.post());
    long oldValue = before == null ? post.initialVoteOf(vote.user()) : before.value();
    boolean isLatest = before == null || event.supersedes(before.timeMillis());
    if (isLatest) {
      context.putEntry(
          VoteSchema.BALLOTS,
          vote.user(),
          vote.post(),
          new Ballot(vote.value(), event.timeMillis()));
    }
    PostState after =
        post.withVoteChange(
            oldValue,
            isLatest ? vote.value() : oldValue,
            before == null,
            event.getRetentionStartMillis());
    context.put(PostSchema.STATES, SHARD, vote.post(), after);
    return Outcome.APPLIED;
  }

  @Override
  public void extendRetention(TimestampedEvent<Vote> event, RuleContext context) {
    String id = event.action().post();
    PostState post = context.getOrDefault(PostSchema.STATES, SHARD, id, PostState.UNSEEN);
    Settings settings = context.getSettings();
    if (post.live()
        && !post.votersPurged()
        && event.timeMillis() <= VoterRetention.computeCloseTimeMillis(post, settings)
        && event.streamTimeMillis() <= VoterRetention.computeVoterExpiryMillis(post, settings)) {
      context.put(
          PostSchema.STATES,
          SHARD,
          id,
          post.withVoteChange(0, 0, false, event.getRetentionStartMillis()));
    }
  }
}
