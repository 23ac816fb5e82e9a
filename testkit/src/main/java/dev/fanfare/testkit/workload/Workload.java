package dev.fanfare.testkit.workload;

import dev.fanfare.events.Action;
import dev.fanfare.events.Block;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.Limits;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Mute;
import dev.fanfare.events.NotificationsRead;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Score;
import dev.fanfare.events.Unblock;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Unmute;
import dev.fanfare.events.UserBan;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.UserUnban;
import dev.fanfare.events.Vote;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A seeded, lazily generated mix of every event type.
 *
 * <p>Each event has an id and a time, and a rejected event would be rejected again. Any event can
 * therefore be resent at any later point without changing a response.
 */
public final class Workload {
  /**
   * The time zone around whose midnights and daylight saving time transitions the event times
   * cluster.
   */
  public static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  private static final int POSTS_PERCENT = 8;
  private static final int MAX_RECENT_EVENTS = 64;

  /** Few enough that the estimates of distinct users are exact. */
  private static final int MAX_CLICKING_USERS = 16;

  private final long seed;
  private final long size;
  private final SplittableRandom random;
  private final NameGenerator users;
  private final NameGenerator posts;
  private final NameGenerator groups;
  private final NameGenerator topics;
  private final NameGenerator boards;
  private final NameGenerator counters;
  private final NameGenerator items;
  private final NameGenerator lotteries;
  private final PostContentGenerator contentGenerator;
  private final List<Event> recent = new ArrayList<>();
  private long generatedCount;
  private int publishedCount;

  /**
   * Creates a workload of {@code size} events. The numbers of users, posts and topics scale with
   * {@code size}.
   */
  public Workload(long seed, long size) {
    this.seed = seed;
    this.size = size;
    random = new SplittableRandom(seed);
    users = createNames("user", 16 + size / 400);
    posts = createNames("post", 16 + size * POSTS_PERCENT / 100);
    groups = createNames("group", 3);
    topics = createNames("topic", 24 + size / 200);
    boards = createNames("board", 2);
    counters = createNames("counter", 8 + size / 5_000);
    items = createNames("item", 8);
    lotteries = createNames("lottery", 4 + size / 5_000);
    contentGenerator = new PostContentGenerator(random, users, groups, 10 + posts.size() / 4);
  }

  /** Generates a complete workload. {@code size} events must fit in memory. */
  public static List<Event> generate(long seed, int size) {
    return new Workload(seed, size).nextEvents(size);
  }

  /** Returns the next {@code count} events, or all remaining events if there are fewer. */
  public List<Event> nextEvents(int count) {
    List<Event> events = new ArrayList<>();
    while (events.size() < count && generatedCount < size) {
      Event event =
          !recent.isEmpty() && random.nextInt(30) == 0
              ? pickRecentEvent()
              : assignId(generateEvent());
      if (recent.size() == MAX_RECENT_EVENTS) {
        recent.remove(0);
      }
      recent.add(event);
      events.add(event);
      generatedCount++;
    }
    return events;
  }

  private NameGenerator createNames(String prefix, long count) {
    return new NameGenerator(prefix, Math.toIntExact(count), random.nextInt());
  }

  private Event pickRecentEvent() {
    return recent.get(random.nextInt(recent.size()));
  }

  /**
   * Assigns an id to {@code event}. It may reuse the previous event's id if that id is new and has
   * a different scope.
   */
  private Event assignId(Event event) {
    if (event.id() != null) {
      return event;
    }
    String previousId = "e" + (generatedCount - 1);
    Event previous = recent.isEmpty() ? event : recent.get(recent.size() - 1);
    boolean canShareId =
        previousId.equals(previous.id())
            && !(previous.action().type() == event.action().type()
                && previous.action().key().equals(event.action().key()));
    return event.withId(canShareId && random.nextBoolean() ? previousId : "e" + generatedCount);
  }

  private Event generateEvent() {
    int percent = random.nextInt(100);
    if (percent < POSTS_PERCENT) {
      return generatePost();
    } else if (percent < 48) {
      return generatePostInteraction();
    }
    Action action =
        percent < 62
            ? (percent < 58 ? generateFollow() : generateVisibilityAction())
            : percent < 80
                ? (percent < 73 ? generateClick() : generateScore())
                : percent < 85
                    ? generateCount()
                    : percent < 95 ? generateCartAction() : generateLotteryAction();
    return action.at(
        action instanceof Click
            ? TimestampGenerator.nextPossiblyRecentTimestamp(random)
            : TimestampGenerator.nextTimestamp(random));
  }

  /** Generates the next post, or occasionally a conflicting post with an existing id. */
  private Event generatePost() {
    boolean reusesId =
        publishedCount == posts.size() || (publishedCount > 0 && random.nextInt(20) == 0);
    int index = reusesId ? random.nextInt(publishedCount) : publishedCount++;
    PostEdit fields = contentGenerator.generateFields(posts.get(index));
    boolean hasInitialVotes = random.nextInt(8) == 0;
    int kind = random.nextInt(10);
    Post post =
        new Post(
            reusesId ? users.get(getAuthorIndex(index) + 1) : users.get(getAuthorIndex(index)),
            fields.post(),
            fields.title(),
            fields.content(),
            fields.link(),
            fields.mentions(),
            fields.data(),
            random.nextBoolean() ? groups.nextUniform(random) : null,
            hasInitialVotes ? random.nextLong(5) : null,
            hasInitialVotes && random.nextBoolean() ? random.nextLong(5) : null,
            fields.format(),
            fields.groups(),
            kind < 3 ? pickTargetPost(index) : null,
            kind == 3 || kind == 4 ? pickTargetPost(index) : null);
    return new Event(post, random.nextBoolean() ? post.post() : null, getPostTime(index));
  }

  /**
   * Generates an event on a recent post, one of the first posts, or a post that is published later
   * or never.
   */
  private Event generatePostInteraction() {
    int rank = NameGenerator.nextZipfIndex(random, publishedCount + 1);
    int index =
        switch (random.nextInt(8)) {
          case 0 -> rank;
          case 1, 2 -> publishedCount + random.nextInt(12);
          case 3, 4 -> random.nextInt(publishedCount + 1);
          default -> publishedCount - rank;
        };
    index %= posts.size();
    String post = posts.get(index);
    // Each post has a few recurring users, so that their events conflict.
    String user =
        random.nextBoolean()
            ? users.get(getAuthorIndex(index) + random.nextInt(3))
            : users.nextUniform(random);
    int kind = random.nextInt(100);
    Action action;
    if (kind < 55) {
      action = new Vote(user, post, random.nextBoolean() ? 1 : random.nextInt(-1, 2));
    } else if (kind < 88) {
      action = kind < 78 ? new Like(user, post) : new Unlike(user, post);
    } else if (kind < 96 || index % 3 != 2) {
      action = contentGenerator.generateFields(post);
    } else {
      action = new PostDelete(post);
    }
    return action.at(TimestampGenerator.nextTimestampAfter(getPostTime(index), random));
  }

  /**
   * Returns a post for the one at {@code index} to reply to or repost: a popular one, or a nearby
   * one that may be later, so that chains and cycles form.
   */
  private String pickTargetPost(int index) {
    int target =
        random.nextBoolean()
            ? NameGenerator.nextZipfIndex(random, Math.min(index + 1, 8))
            : index + random.nextInt(-2, 3);
    return posts.get(target == index ? index + 1 : target);
  }

  private int getAuthorIndex(int post) {
    return new SplittableRandom(seed + post).nextInt(users.size());
  }

  /**
   * Derives the time from the post index, so that a vote generated before its post can be timed
   * relative to it.
   */
  private Instant getPostTime(int post) {
    return TimestampGenerator.nextPossiblyRecentTimestamp(new SplittableRandom(~seed + post));
  }

  /** Generates a follow or an unfollow, or occasionally marks notifications as read. */
  private Action generateFollow() {
    int user = random.nextInt(users.size());
    if (random.nextInt(12) == 0) {
      return new NotificationsRead(users.get(user));
    }
    int target = NameGenerator.nextZipfIndex(random, users.size());
    String other = users.get(target == user ? target + 1 : target);
    return random.nextInt(5) < 3
        ? new Follow(users.get(user), other)
        : new Unfollow(users.get(user), other);
  }

  /** Generates a ban or an erasure of one of a few users, or a block or a mute of a nearby user. */
  private Action generateVisibilityAction() {
    int index = random.nextInt(users.size());
    String user = users.get(index);
    String target = users.get(index + random.nextInt(1, 4));
    String moderatedUser = users.get(index - index % 4 + 1);
    return switch (random.nextInt(16)) {
      case 0 -> new UserErase(users.get(index - index % 16 + 2));
      case 1, 2 -> new UserBan(moderatedUser);
      case 3, 4 -> new UserUnban(moderatedUser);
      case 5, 6, 7 -> new Block(user, target);
      case 8, 9 -> new Unblock(user, target);
      case 10, 11, 12, 13 -> new Mute(user, target);
      default -> new Unmute(user, target);
    };
  }

  private Action generateClick() {
    long count = random.nextInt(50) == 0 ? Limits.MAX_AMOUNT : random.nextLong(1, 3);
    String user = random.nextBoolean() ? users.get(random.nextInt(MAX_CLICKING_USERS)) : null;
    return switch (random.nextInt(20)) {
      case 0 -> new Click("kafka", "hashtags", 1, user);
      case 1, 2, 3, 4 ->
          new Click(topics.nextZipf(random), boards.nextUniform(random), count, user);
      default -> new Click(topics.nextZipf(random), Click.DEFAULT_BOARD, count, user);
    };
  }

  /** Generates a count. Two counters move monotonically in equal steps until they overflow. */
  private Action generateCount() {
    return switch (random.nextInt(10)) {
      case 0 -> new Count("rises", (1L << 61) + 1);
      case 1 -> new Count("falls", Long.MIN_VALUE / 2);
      default -> new Count(counters.nextZipf(random), random.nextLong(-3, 5));
    };
  }

  /** Generates a score from few values, so that users tie. Extreme sums move in equal steps. */
  private Action generateScore() {
    Score.Keep keep = Score.Keep.values()[random.nextInt(Score.Keep.values().length)];
    int userIndex = random.nextInt(users.size());
    if (random.nextInt(8) == 0) {
      int extremeIndex = userIndex % 3;
      long value = (Score.MAX_MAGNITUDE - extremeIndex) * (keep == Score.Keep.LATEST ? -1 : 1);
      return new Score("extremes", users.get(extremeIndex), value, keep);
    }
    return new Score(boards.nextZipf(random), users.get(userIndex), random.nextLong(-2, 4), keep);
  }

  private Action generateCartAction() {
    String user = users.nextZipf(random);
    String item = items.nextUniform(random);
    return switch (random.nextInt(20)) {
      case 0 -> new CartClear(user);
      case 1, 2 -> new CartRemove(user, item);
      case 3, 4, 5 -> new CartSet(user, item, random.nextLong(-1, 5));
      case 6 -> new CartAdd(user, item, random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE);
      default -> new CartAdd(user, item, random.nextLong(-2, 5));
    };
  }

  private Action generateLotteryAction() {
    String lottery = lotteries.nextUniform(random);
    if (random.nextInt(8) > 0) {
      return new LotteryEnter(lottery, users.nextUniform(random));
    }
    String drawSeed = random.nextBoolean() ? users.nextUniform(random) : null;
    return new LotteryDraw(lottery, random.nextLong(1, 5), drawSeed, random.nextInt(3) == 0);
  }
}
