package dev.fanfare.bench.flink;

import dev.fanfare.bench.baselines.BaselineConfig;
import dev.fanfare.bench.baselines.BaselineEvent;
import dev.fanfare.bench.baselines.BaselineEventType;
import dev.fanfare.bench.baselines.PackedBallots;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keyed state of one post, or of one topic on one day, in primitive collections. */
public final class FlinkState {
  String name = "";
  int partition;

  /** A post's time in epoch milliseconds, or a topic's epoch day. */
  long time;

  int upCount;
  int downCount;

  /** Null for a post. Its size is the click count. */
  @Nullable LongOpenHashSet idHashes;

  /** Null for a topic. */
  @Nullable Long2LongOpenHashMap ballotsByUserHash;

  /** Whether Redis lacks the current score. Always false in a checkpoint. */
  boolean isDirty;

  /** Returns the state after a post, or after a topic's first click of a day. */
  static FlinkState fromFirstEvent(FlinkEvent event) {
    FlinkState state = new FlinkState();
    state.name = event.subject;
    state.partition = event.partition;
    if (event.type == BaselineEventType.CLICK) {
      state.time = event.computeEpochDay();
      state.idHashes = new LongOpenHashSet(4);
      state.idHashes.add(event.computeIdHash());
    } else {
      state.time = event.timeMillis;
      state.ballotsByUserHash = createBallotMap(4);
      state.applyVote(event.user, 0, 1);
    }
    return state;
  }

  static Long2LongOpenHashMap createBallotMap(int expectedSize) {
    Long2LongOpenHashMap ballots = new Long2LongOpenHashMap(expectedSize);
    ballots.defaultReturnValue(PackedBallots.NO_VOTE);
    return ballots;
  }

  /** Applies a click or a vote, and returns whether the score changed. */
  boolean applyEvent(FlinkEvent event) {
    if (idHashes != null) {
      return idHashes.add(event.computeIdHash());
    }
    return event.type == BaselineEventType.VOTE
        && event.timeMillis <= time + BaselineConfig.VOTING_WINDOW_MILLIS
        && applyVote(event.user, event.timeMillis, event.amount);
  }

  private boolean applyVote(String user, long timeMillis, int value) {
    Long2LongOpenHashMap ballots = Objects.requireNonNull(ballotsByUserHash);
    long userHash = BaselineEvent.HASHER.hashCharsToLong(user);
    long previous = ballots.put(userHash, PackedBallots.packBallot(timeMillis, value));
    if (PackedBallots.getTimeMillis(previous) > timeMillis) {
      ballots.put(userHash, previous);
      return false;
    }
    int previousValue = PackedBallots.getValue(previous);
    upCount += (value > 0 ? 1 : 0) - (previousValue > 0 ? 1 : 0);
    downCount += (value < 0 ? 1 : 0) - (previousValue < 0 ? 1 : 0);
    return value != previousValue;
  }
}
