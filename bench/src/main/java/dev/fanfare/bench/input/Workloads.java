package dev.fanfare.bench.input;

import dev.fanfare.events.Action;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Post;
import dev.fanfare.events.Score;
import dev.fanfare.events.TextFormat;
import dev.fanfare.events.Unfollow;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.ToIntFunction;

/** Creates the workloads of the scenarios, with every size multiplied by {@code scale}. */
public record Workloads(double scale) {
  /** The number of followers of each author in {@link #createFanOut}. */
  public static final int FOLLOWERS_PER_AUTHOR = 200;

  /** The number of users with a timeline in {@link #createSite}, from u0. */
  public static final int READER_COUNT = 1000;

  static final int FOLLOWEES_PER_READER = 25;

  /** In the stream of {@link #createSite}, each multiple of this index is a marker. */
  public static final int MARKER_INTERVAL = 20;

  /** Markers increment this many counters in turn, from c0. */
  public static final int MARKER_COUNTER_COUNT = 20;

  /** The number of topics, posts or carts, at scale 1. */
  public static final int KEY_COUNT = 100_000;

  private static final int SECONDS_PER_DAY = 86_400;

  /** Returns {@code fullSize} multiplied by the scale, and at least 1. */
  public int scaleSize(int fullSize) {
    return (int) Math.max(1, fullSize * scale);
  }

  public WorkloadSpec createClicks(int eventCount) {
    ZipfSampler topics = new ZipfSampler(scaleSize(KEY_COUNT));
    return WorkloadSpec.of(
        scaleSize(eventCount), (index, random) -> new Click("t" + topics.sample(random)));
  }

  public WorkloadSpec createUserClicks() {
    ZipfSampler topics = new ZipfSampler(scaleSize(KEY_COUNT));
    return WorkloadSpec.of(
        scaleSize(1_000_000),
        (index, random) ->
            new Click("t" + topics.sample(random))
                .withUser("u" + random.nextInt(RandomActions.USER_COUNT)));
  }

  public WorkloadSpec createVotes(int eventCount) {
    return createVotes(
        eventCount, scaleSize(KEY_COUNT), new ZipfSampler(scaleSize(KEY_COUNT))::sample);
  }

  private WorkloadSpec createVotes(
      int eventCount, int postCount, ToIntFunction<SplittableRandom> postSampler) {
    return WorkloadSpec.of(
            scaleSize(eventCount),
            (index, random) -> RandomActions.createVote(postSampler.applyAsInt(random), random))
        .withSetup(postCount, Workloads::createPostByRandomUser);
  }

  public WorkloadSpec createUniformVotes(int eventCount, int postCount) {
    return createVotes(
        eventCount, scaleSize(postCount), random -> random.nextInt(scaleSize(postCount)));
  }

  public WorkloadSpec createCarts() {
    ZipfSampler users = new ZipfSampler(scaleSize(KEY_COUNT));
    return WorkloadSpec.of(
        scaleSize(1_000_000),
        (index, random) -> RandomActions.createCartAction(users.sample(random), random));
  }

  /** Creates scores of which 70% keep the maximum, and 10% each of the other kinds. */
  public WorkloadSpec createScores() {
    ZipfSampler users = new ZipfSampler(scaleSize(KEY_COUNT));
    Score.Keep[] keeps = Score.Keep.values();
    return WorkloadSpec.of(
        scaleSize(1_000_000),
        (index, random) ->
            new Score(
                CheckedValue.LEADERBOARD,
                "u" + users.sample(random),
                random.nextInt(10_000),
                random.nextInt(10) < 6 ? Score.Keep.MAX : keeps[random.nextInt(keeps.length)]));
  }

  public WorkloadSpec createMix() {
    MixedWorkload mix =
        new MixedWorkload(
            scaleSize(5000), scaleSize(20_000), new ZipfSampler(scaleSize(KEY_COUNT)));
    return WorkloadSpec.of(scaleSize(1_000_000), mix::generateStreamAction)
        .withSetup(mix.getSetupCount(), mix::generateSetupAction);
  }

  /** Creates a million users who follow one author each, and then posts by those authors. */
  public WorkloadSpec createFanOut() {
    int authorCount = scaleSize(1_000_000 / FOLLOWERS_PER_AUTHOR);
    return WorkloadSpec.of(
            scaleSize(20_000),
            (index, random) -> RandomActions.createPost(random.nextInt(authorCount), index))
        .withSetup(
            authorCount * FOLLOWERS_PER_AUTHOR,
            (index, random) -> new Follow("u" + (authorCount + index), "u" + index % authorCount))
        .withoutDuplicates();
  }

  /**
   * Creates posts with two paragraphs, a mention, a link and a hashtag, written in {@code format}.
   */
  public WorkloadSpec createFormattedPosts(TextFormat format) {
    String template =
        switch (format) {
          case TEXT ->
              "An evening at the market with @u%d, photos at https://example.com/%d\n\nWe ate bread and talked until it closed #tag%d";
          case MARKDOWN ->
              "An **evening** at the market with @u%d, [photos](https://example.com/%d)\n\nWe ate *bread* and talked until it closed #tag%d";
          case HTML ->
              "<p>An <b>evening</b> at the market with @u%d, <a href='https://example.com/%d'>photos</a></p><p>We ate <i>bread</i> and talked until it closed #tag%d</p>";
        };
    return WorkloadSpec.of(
        scaleSize(100_000),
        (index, random) ->
            RandomActions.createPost(random.nextInt(RandomActions.USER_COUNT), index)
                .withFormat(format)
                .withContent(
                    template.formatted(
                        random.nextInt(RandomActions.USER_COUNT), index, random.nextInt(1000))));
  }

  /**
   * Creates a million posts over five years, at a growing rate. Their votes have a Pareto
   * distribution, in which a fifth has 4 or more. A quarter has one of 1,000 hashtags. The stream
   * is clicks. The caller sets its length.
   */
  public WorkloadSpec createPostArchive() {
    int postCount = scaleSize(1_000_000);
    ZipfSampler hashtags = new ZipfSampler(1000);
    return WorkloadSpec.of(0, (index, random) -> new Click("t" + random.nextInt(1000)))
        .withSetup(
            postCount,
            (index, random) -> {
              Post post =
                  RandomActions.createPost(random.nextInt(RandomActions.USER_COUNT), index)
                      .withTallies(
                          (long) (1 / (1.0001 - random.nextDouble())), random.nextInt(3) / 2);
              return random.nextInt(4) == 0
                  ? post.withContent("#tag" + hashtags.sample(random))
                  : post;
            })
        .withAgeSeconds(
            index ->
                (int) (5 * 365 * SECONDS_PER_DAY * (1 - Math.pow((index + 1.0) / postCount, 0.7))));
  }

  public WorkloadSpec createMillionPosts() {
    return WorkloadSpec.of(0, Workloads::createPostByRandomUser)
        .withCounts(scaleSize(100_000), scaleSize(900_000));
  }

  /**
   * Creates 100 authors with posts, of whom each reader follows 25. The stream is clicks, votes, a
   * few posts and the markers. The caller sets its length.
   */
  public WorkloadSpec createSite() {
    int followCount = READER_COUNT * FOLLOWEES_PER_READER;
    int postCount = Math.max(200, scaleSize(2000));
    ZipfSampler topics = new ZipfSampler(scaleSize(KEY_COUNT));
    ZipfSampler posts = new ZipfSampler(postCount);
    WorkloadSpec.ActionGenerator setup =
        (index, random) ->
            index < followCount
                ? new Follow(
                    "u" + index / FOLLOWEES_PER_READER,
                    "u"
                        + (READER_COUNT
                            + (index / FOLLOWEES_PER_READER + index % FOLLOWEES_PER_READER * 4)
                                % 100))
                : RandomActions.createPost(READER_COUNT + index % 100, index - followCount);
    WorkloadSpec.ActionGenerator stream =
        (index, random) -> {
          if (index % MARKER_INTERVAL == 0) {
            return new Count("c" + index / MARKER_INTERVAL % MARKER_COUNTER_COUNT);
          }
          if (index % 500 == 1) {
            return RandomActions.createPost(READER_COUNT + random.nextInt(100), postCount + index);
          }
          return index % 2 == 1
              ? RandomActions.createVote(posts.sample(random), random)
              : new Click("t" + topics.sample(random));
        };
    return WorkloadSpec.of(0, stream).withSetup(followCount + postCount, setup).withoutDuplicates();
  }

  /**
   * Creates 1,000 posts by u0 with UUIDs as names, then {@code followCount} follows of u0, then
   * their unfollows.
   */
  public WorkloadSpec createFollowsAndUnfollows(int followCount) {
    return WorkloadSpec.of(
            0,
            (index, random) ->
                index < followCount
                    ? new Follow("u" + (100 + index), "u0")
                    : new Unfollow("u" + (100 + index - followCount), "u0"))
        .withSetup(
            1000,
            (index, random) ->
                new Post("u0", new UUID(random.nextLong(), random.nextLong()).toString()))
        .withCounts(0, 2 * followCount)
        .withoutDuplicates();
  }

  /**
   * Creates a user u0 who follows 20,000 authors with one post each. The warm-up fills u0's inbox
   * with posts by u1, and the one timed event unfollows u1.
   */
  public WorkloadSpec createDrainedInbox() {
    int authorCount = Math.max(100, scaleSize(20_000));
    int fillCount = 2500;
    return WorkloadSpec.of(
            0,
            (index, random) ->
                index < fillCount
                    ? RandomActions.createPost(1, authorCount + index)
                    : new Unfollow("u0", "u1"))
        .withSetup(
            2 * authorCount,
            (index, random) ->
                index < authorCount
                    ? new Follow("u0", "u" + (1 + index))
                    : RandomActions.createPost(1 + index - authorCount, index - authorCount))
        .withCounts(fillCount, 1)
        .withoutDuplicates();
  }

  /** Creates three days of clicks. Each day has every topic once, and as many Zipf clicks. */
  public WorkloadSpec createThreeDayBoard() {
    int topicCount = scaleSize(KEY_COUNT);
    ZipfSampler topics = new ZipfSampler(topicCount);
    WorkloadSpec.ActionGenerator clicks =
        (index, random) ->
            new Click("t" + (index % 2 == 0 ? index / 2 % topicCount : topics.sample(random)));
    return WorkloadSpec.of(0, clicks)
        .withSetup(6 * topicCount, clicks)
        .withAgeSeconds(index -> SECONDS_PER_DAY * (2 - index / (2 * topicCount)));
  }

  private static Action createPostByRandomUser(int index, SplittableRandom random) {
    return RandomActions.createPost(random.nextInt(RandomActions.USER_COUNT), index);
  }
}
