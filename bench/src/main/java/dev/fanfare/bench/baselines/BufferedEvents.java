package dev.fanfare.bench.baselines;

import it.unimi.dsi.fastutil.longs.Long2ObjectArrayMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2LongMap;
import it.unimi.dsi.fastutil.objects.Object2LongOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The uncommitted events of one partition. Clicks and votes are grouped as they arrive. */
final class BufferedEvents {
  /** A post's voting deadline, and its latest ballot for each user. */
  record BufferedVotes(long deadlineMillis, Object2LongOpenHashMap<String> ballotsByUser) {}

  final Long2ObjectMap<Map<String, LongArrayList>> clickIdHashesByDayAndTopic =
      new Long2ObjectArrayMap<>();
  final UserClickAggregator userClicks = new UserClickAggregator();
  final Map<String, BufferedVotes> votesByPost = new HashMap<>();

  /** Posts that did not exist before. */
  final List<BaselineEvent> posts = new ArrayList<>();

  /** Events of every other type, in order, duplicates included. */
  final List<BaselineEvent> otherEvents = new ArrayList<>();

  private final Object2LongMap<String> postTimesMillis;

  /**
   * Creates an empty batch.
   *
   * @param postTimesMillis the consumer's cache of all post times, which are immutable, so that
   *     checking the voting window needs no read
   */
  BufferedEvents(Object2LongMap<String> postTimesMillis) {
    this.postTimesMillis = postTimesMillis;
  }

  void addEvent(BaselineEvent event) {
    switch (event.type) {
      case CLICK -> addClick(event);
      case VOTE -> addVote(event);
      case POST -> {
        if (!postTimesMillis.containsKey(event.subject)) {
          postTimesMillis.put(event.subject, event.timeMillis);
          posts.add(event.copy());
        }
      }
      default -> otherEvents.add(event.copy());
    }
  }

  private void addClick(BaselineEvent click) {
    if (click.user.isEmpty()) {
      clickIdHashesByDayAndTopic
          .computeIfAbsent(click.computeEpochDay(), (long day) -> new HashMap<>())
          .computeIfAbsent(click.subject, topic -> new LongArrayList(2))
          .add(click.computeIdHash());
    } else {
      userClicks.addClick(click);
    }
  }

  /** Keeps the latest vote by event time. That is idempotent, so vote ids are not stored. */
  private void addVote(BaselineEvent vote) {
    BufferedVotes votes =
        votesByPost.computeIfAbsent(
            vote.subject,
            post ->
                new BufferedVotes(
                    postTimesMillis.getLong(post) + BaselineConfig.VOTING_WINDOW_MILLIS,
                    new Object2LongOpenHashMap<>(2)));
    if (vote.timeMillis <= votes.deadlineMillis()) {
      long previous =
          votes
              .ballotsByUser()
              .put(vote.user, PackedBallots.packBallot(vote.timeMillis, vote.amount));
      if (PackedBallots.getTimeMillis(previous) > vote.timeMillis) {
        votes.ballotsByUser().put(vote.user, previous);
      }
    }
  }
}
