package dev.fanfare.features.posts;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.fanfare.events.Post;
import dev.fanfare.events.ScoreFormula;
import dev.fanfare.events.Settings;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The small, frequently updated part of a post. {@link PostStateFormat} defines its stored form.
 *
 * @param user the author; null unless the post is live
 * @param groups the distinct groups of the post, after edits
 * @param hashtags the hashtags whose tier indexes list the post: see {@link TimeIndexes}
 * @param hasInitialVote true if the post started with its author's +1, and not with imported counts
 * @param ballotCount the number of users whose ballots are retained
 * @param bodyVersion incremented whenever the {@link PostBody} changes, so readers can cache bodies
 * @param lastVoteAppendMillis the stream time of the post or of its latest vote
 * @param votersPurged true if the post's per-user votes have expired and been deleted
 * @param newestLikeMillis the highest time of its like events, undone ones included; 0 if none
 */
@JsonSerialize(using = PostStateFormat.StateSerializer.class)
@JsonDeserialize(using = PostStateFormat.StateDeserializer.class)
public record PostState(
    @Nullable String user,
    long timeMillis,
    List<String> groups,
    List<String> hashtags,
    long up,
    long down,
    boolean hasInitialVote,
    long ballotCount,
    long likes,
    long bodyVersion,
    long lastVoteAppendMillis,
    boolean votersPurged,
    boolean deleted,
    long newestLikeMillis,
    PostRelations relations) {

  /**
   * The state of an id whose post has not arrived. Such an id can still be liked, replied to and
   * reposted.
   */
  public static final PostState UNSEEN = createWithoutPost(false);

  public static final PostState DELETED = createWithoutPost(true);

  /** Returns the state of a new post. */
  public static PostState of(Post post, long timeMillis, long streamTimeMillis) {
    boolean hasInitialVote = post.up() == null && post.down() == null;
    return new PostState(
        post.user(),
        timeMillis,
        mergeGroups(post),
        List.of(),
        Objects.requireNonNullElse(post.up(), hasInitialVote ? 1L : 0L),
        Objects.requireNonNullElse(post.down(), 0L),
        hasInitialVote,
        0,
        0,
        0,
        streamTimeMillis,
        false,
        false,
        0,
        PostRelations.of(post));
  }

  public boolean retainsBallots() {
    return live() && !votersPurged;
  }

  /** Returns the vote of {@code voter} if they have cast no ballot. */
  public long initialVoteOf(String voter) {
    return hasInitialVote && voter.equals(user) ? 1 : 0;
  }

  public boolean live() {
    return user != null;
  }

  /** Returns true if the post is live and is neither a reply nor a repost. */
  public boolean isRanked() {
    return live() && relations.replyTo() == null && relations.repostOf() == null;
  }

  public @Nullable String getFirstGroup() {
    return groups.isEmpty() ? null : groups.get(0);
  }

  public long votes() {
    return up - down;
  }

  public long computeScore(Settings settings) {
    long votes = votes();
    // StrictMath gives the same stored score on every platform.
    long points =
        switch (settings.getScoreFormula()) {
          case LINEAR -> settings.getVotePoints() * votes;
          case LOG ->
              Math.round(
                  ScoreFormula.POINTS_PER_POWER_OF_TEN
                      * Long.signum(votes)
                      * StrictMath.log10((double) Math.max(Math.abs(votes), 1)));
        };
    return Math.floorDiv(timeMillis, 1000) + points;
  }

  /** Returns the state after one user's vote changes from {@code oldValue} to {@code newValue}. */
  public PostState withVoteChange(
      long oldValue, long newValue, boolean firstBallot, long appendTimeMillis) {
    long newUp = up - (oldValue > 0 ? 1 : 0) + (newValue > 0 ? 1 : 0);
    long newDown = down - (oldValue < 0 ? 1 : 0) + (newValue < 0 ? 1 : 0);
    long latestMillis = Math.max(lastVoteAppendMillis, appendTimeMillis);
    return new PostState(
        user,
        timeMillis,
        groups,
        hashtags,
        newUp,
        newDown,
        hasInitialVote,
        ballotCount + (firstBallot ? 1 : 0),
        likes,
        bodyVersion,
        latestMillis,
        votersPurged,
        deleted,
        newestLikeMillis,
        relations);
  }

  /** Returns the state after {@code delta} likers were added, the newest at {@code likeMillis}. */
  public PostState withLikeChange(long delta, long likeMillis) {
    return new PostState(
        user,
        timeMillis,
        groups,
        hashtags,
        up,
        down,
        hasInitialVote,
        ballotCount,
        likes + delta,
        bodyVersion,
        lastVoteAppendMillis,
        votersPurged,
        deleted,
        Math.max(newestLikeMillis, likeMillis),
        relations);
  }

  public PostState withNextBodyVersion() {
    return new PostState(
        user,
        timeMillis,
        groups,
        hashtags,
        up,
        down,
        hasInitialVote,
        ballotCount,
        likes,
        bodyVersion + 1,
        lastVoteAppendMillis,
        votersPurged,
        deleted,
        newestLikeMillis,
        relations);
  }

  public PostState withVotersPurged() {
    return new PostState(
        user,
        timeMillis,
        groups,
        hashtags,
        up,
        down,
        hasInitialVote,
        0,
        likes,
        bodyVersion,
        lastVoteAppendMillis,
        true,
        deleted,
        newestLikeMillis,
        relations);
  }

  public PostState withGroups(List<String> newGroups) {
    return withGroupsAndHashtags(newGroups.stream().distinct().toList(), hashtags);
  }

  /**
   * Returns a copy with the likes, replies and reposts that {@code unseen} counted before the post
   * arrived.
   */
  public PostState withEarlyCounts(PostState unseen) {
    PostState liked = withLikeChange(unseen.likes, unseen.newestLikeMillis);
    return unseen.relations.equals(PostRelations.NONE)
        ? liked
        : liked.withRelations(relations.withCountsOf(unseen.relations));
  }

  /**
   * Returns the state with the hashtags of {@code body}, if the post is ranked and they are few
   * enough.
   */
  public PostState withHashtagsOf(PostBody body) {
    EntityLists all = body.listHashtags();
    List<String> newHashtags =
        isRanked() && !all.isEmpty() && TimeIndexes.fitsInState(all) ? all.merge() : List.of();
    return newHashtags.equals(hashtags) ? this : withGroupsAndHashtags(groups, newHashtags);
  }

  public PostState withRelations(PostRelations newRelations) {
    return new PostState(
        user,
        timeMillis,
        groups,
        hashtags,
        up,
        down,
        hasInitialVote,
        ballotCount,
        likes,
        bodyVersion,
        lastVoteAppendMillis,
        votersPurged,
        deleted,
        newestLikeMillis,
        newRelations);
  }

  private static List<String> mergeGroups(Post post) {
    List<String> first = post.group() == null ? List.of() : List.of(post.group());
    return post.groups() == null
        ? first
        : Stream.concat(first.stream(), post.groups().stream()).distinct().toList();
  }

  private PostState withGroupsAndHashtags(List<String> newGroups, List<String> newHashtags) {
    return new PostState(
        user,
        timeMillis,
        newGroups,
        newHashtags,
        up,
        down,
        hasInitialVote,
        ballotCount,
        likes,
        bodyVersion,
        lastVoteAppendMillis,
        votersPurged,
        deleted,
        newestLikeMillis,
        relations);
  }

  private static PostState createWithoutPost(boolean deleted) {
    return new PostState(
        null,
        0,
        List.of(),
        List.of(),
        0,
        0,
        false,
        0,
        0,
        0,
        0,
        false,
        deleted,
        0,
        PostRelations.NONE);
  }
}
