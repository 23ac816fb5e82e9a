package dev.fanfare.embedded;

import static java.time.temporal.ChronoUnit.DAYS;

import dev.fanfare.events.Action;
import dev.fanfare.events.Block;
import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Click;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Generates synthetic events of every type for a fictional outdoor community site. */
public final class DemoEventGenerator {
  private static final List<String> USERS =
      splitWords(
          "heron wren kite finch robin swift owl lark tern crane egret raven dove jay rook ibis stork"
              + " pipit snipe gull teal loon myna shrike 喜鹊 海燕 mésange kiwi plover oriole");
  private static final List<String> TOPICS =
      splitWords(
          "hiking coffee cycling baking stargazing 熊猫 kayaking gardening climbing photography"
              + " camping sailing pottery foraging birding chess");
  private static final List<String> TITLES =
      List.of(
          "What a year of %s taught me",
          "A beginner's week of %s",
          "Five mistakes everyone makes in %s",
          "The case for slow %s",
          "Is %s worth the early start?",
          "Notes from a rainy day of %s",
          "How little gear %s really needs",
          "Ask anything about %s");
  private static final List<String> REPLIES =
      List.of("Same here.", "What would you do differently?", "Thanks, that saved me a weekend.");
  private static final List<String> GROUPS = splitWords("guides questions stories");
  private static final List<String> ITEMS =
      splitWords("tent stove map boots flask lamp rope compass");
  private static final List<String> COUNTERS = splitWords("page-views searches sign-ups");

  /** The relative frequency of each event type that is generated. */
  private static final Map<EventType, Integer> WEIGHTS =
      Map.ofEntries(
          Map.entry(EventType.CLICK, 300),
          Map.entry(EventType.VOTE, 150),
          Map.entry(EventType.LIKE, 60),
          Map.entry(EventType.COUNT, 40),
          Map.entry(EventType.SCORE, 20),
          Map.entry(EventType.POST, 8),
          Map.entry(EventType.CART_ADD, 8),
          Map.entry(EventType.LOTTERY_ENTER, 8),
          Map.entry(EventType.UNLIKE, 6),
          Map.entry(EventType.UNFOLLOW, 4),
          Map.entry(EventType.FOLLOW, 2),
          Map.entry(EventType.NOTIFICATIONS_READ, 2),
          Map.entry(EventType.BLOCK, 1),
          Map.entry(EventType.UNBLOCK, 1),
          Map.entry(EventType.MUTE, 1),
          Map.entry(EventType.UNMUTE, 1),
          Map.entry(EventType.USER_BAN, 1),
          Map.entry(EventType.USER_UNBAN, 1),
          Map.entry(EventType.USER_ERASE, 1),
          Map.entry(EventType.POST_EDIT, 1),
          Map.entry(EventType.POST_DELETE, 1),
          Map.entry(EventType.CART_SET, 1),
          Map.entry(EventType.CART_REMOVE, 1),
          Map.entry(EventType.CART_CLEAR, 1),
          Map.entry(EventType.LOTTERY_DRAW, 1));

  private static final int HISTORY_DAYS = 14;
  private static final int INITIAL_POST_COUNT = 40;
  private static final int INITIAL_FOLLOW_COUNT = 200;
  private static final int RECENT_POST_COUNT = 60;
  private static final int WINNER_COUNT = 3;

  private final Instant startTime;
  private final Random random;
  private final List<EventType> weightedTypes = new ArrayList<>();
  private int postCount;
  private long eventCount;

  /**
   * Seeds the generator from {@code startTime}: equal values produce equal events, and different
   * values produce different ids.
   */
  public DemoEventGenerator(Instant startTime) {
    this.startTime = startTime;
    this.random = new Random(startTime.toEpochMilli());
    for (EventType type : EventType.values()) {
      weightedTypes.addAll(Collections.nCopies(WEIGHTS.getOrDefault(type, 0), type));
    }
  }

  /**
   * Returns historical events that populate every view. Must be called before {@link
   * #generateEvent}.
   */
  public List<Event> generateHistory() {
    List<Event> events = new ArrayList<>();
    for (int age = 1; age <= HISTORY_DAYS; age++) {
      Instant day = startTime.truncatedTo(DAYS).minus(age, DAYS);
      for (int i = 0; i < TOPICS.size(); i++) {
        long count = (2000L + random.nextInt(4000)) / (i + 2);
        // The id depends only on the day, so a later start does not count the day again.
        events.add(
            new Click(TOPICS.get(i), Click.DEFAULT_BOARD, count).at(day).withId("past" + day));
      }
    }
    for (int i = 0; i < INITIAL_FOLLOW_COUNT; i++) {
      events.add(generateAction(EventType.FOLLOW).at(startTime));
    }
    for (int age = INITIAL_POST_COUNT; age > 0; age--) {
      Instant time = startTime.minus(Duration.ofMinutes(age));
      events.add(generatePost().at(time));
      events.add(generateReplyOrRepost(pickUniform(USERS)).at(time.plusSeconds(30)));
    }
    for (String user : USERS) {
      events.add(new CartSet(user, pickUniform(ITEMS), 1).event());
      events.add(new LotteryEnter("raffle", user).event());
    }
    events.add(new LotteryDraw("raffle", WINNER_COUNT, null, true).withId("opening"));
    return events;
  }

  /** Returns the next live event. */
  public Event generateEvent() {
    return generateAction(weightedTypes.get(random.nextInt(weightedTypes.size())))
        .withId(getIdPrefix() + "-" + ++eventCount);
  }

  private Action generateAction(EventType type) {
    String user = pickUniform(USERS);
    return switch (type) {
      case POST -> random.nextBoolean() ? generatePost() : generateReplyOrRepost(user);
      case POST_EDIT ->
          new PostEdit(
              pickRecentPostId(), null, generateContent(pickSkewed(TOPICS)), null, null, null);
      case POST_DELETE -> new PostDelete(pickRecentPostId());
      case VOTE -> new Vote(pickVisitor(), pickRecentPostId(), random.nextInt(8) == 0 ? -1 : 1);
      case LIKE -> new Like(user, pickRecentPostId());
      case UNLIKE -> new Unlike(user, pickRecentPostId());
      case FOLLOW -> new Follow(user, pickOtherUser(user));
      case UNFOLLOW -> new Unfollow(user, pickOtherUser(user));
      case BLOCK -> new Block(user, pickVisitor());
      case UNBLOCK -> new Unblock(user, pickVisitor());
      case MUTE -> new Mute(user, pickVisitor());
      case UNMUTE -> new Unmute(user, pickVisitor());
      case USER_BAN -> new UserBan(pickVisitor());
      case USER_UNBAN -> new UserUnban(pickVisitor());
      case USER_ERASE -> new UserErase("former-visitor-" + random.nextInt(3));
      case NOTIFICATIONS_READ -> new NotificationsRead(user);
      case CLICK -> new Click(pickSkewed(TOPICS)).withUser(pickVisitor());
      case COUNT -> new Count(pickSkewed(COUNTERS), 1);
      case SCORE ->
          random.nextBoolean()
              ? new Score("summit-race", user, 1500 + random.nextInt(2000), Score.Keep.MIN)
              : new Score("trail-quiz", user, random.nextInt(1000));
      case CART_ADD -> new CartAdd(user, pickUniform(ITEMS));
      case CART_SET -> new CartSet(user, pickUniform(ITEMS), 2);
      case CART_REMOVE -> new CartRemove(user, pickUniform(ITEMS));
      case CART_CLEAR -> new CartClear(user);
      case LOTTERY_ENTER -> new LotteryEnter("raffle", pickVisitor());
      case LOTTERY_DRAW -> new LotteryDraw("raffle", WINNER_COUNT);
      default -> throw new IllegalArgumentException("no demo generator for the event type " + type);
    };
  }

  private Post generatePost() {
    String topic = pickSkewed(TOPICS);
    Post post =
        new Post(pickUniform(USERS), getIdPrefix() + "-" + ++postCount)
            .withTitle(pickUniform(TITLES).formatted(topic))
            .withContent(generateContent(topic))
            .withGroups(List.of(pickUniform(GROUPS), pickUniform(GROUPS)));
    return random.nextInt(3) == 0 ? post.withLink("https://example.com/" + post.post()) : post;
  }

  private Post generateReplyOrRepost(String user) {
    String target = pickRecentPostId();
    Post post = new Post(user, getIdPrefix() + "-" + ++postCount);
    return random.nextInt(4) == 0
        ? post.withRepostOf(target)
        : post.withReplyTo(target).withContent(pickUniform(REPLIES));
  }

  private String generateContent(String topic) {
    return "Went out with @" + pickUniform(USERS) + " and would go again. #" + topic;
  }

  private String pickRecentPostId() {
    return getIdPrefix()
        + "-"
        + (postCount - nextSkewedIndex(Math.min(postCount, RECENT_POST_COUNT)));
  }

  private String getIdPrefix() {
    return Long.toString(startTime.getEpochSecond(), Character.MAX_RADIX);
  }

  private String pickVisitor() {
    return "visitor-" + random.nextInt(5000);
  }

  private String pickOtherUser(String user) {
    return pickSkewed(USERS.stream().filter(name -> !name.equals(user)).toList());
  }

  private String pickUniform(List<String> names) {
    return names.get(random.nextInt(names.size()));
  }

  private String pickSkewed(List<String> names) {
    return names.get(nextSkewedIndex(names.size()));
  }

  /** Returns a random index below {@code bound}, skewed toward 0. */
  private int nextSkewedIndex(int bound) {
    return (int) (bound * random.nextDouble() * random.nextDouble());
  }

  private static List<String> splitWords(String text) {
    return List.of(text.split(" ", -1));
  }
}
