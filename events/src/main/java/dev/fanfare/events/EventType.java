package dev.fanfare.events;

import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The event types, with their input topics and the log formats that introduced them. */
public enum EventType {
  POST(Topic.POSTS, LogFormat.V1),
  POST_EDIT(Topic.POSTS, LogFormat.V1),
  POST_DELETE(Topic.POSTS, LogFormat.V1),
  VOTE(Topic.VOTES, LogFormat.V1),
  LIKE(Topic.VOTES, LogFormat.V1),
  UNLIKE(Topic.VOTES, LogFormat.V1),
  FOLLOW(Topic.FOLLOWS, LogFormat.V1),
  UNFOLLOW(Topic.FOLLOWS, LogFormat.V1),
  BLOCK(Topic.FOLLOWS, LogFormat.V2),
  UNBLOCK(Topic.FOLLOWS, LogFormat.V2),
  MUTE(Topic.FOLLOWS, LogFormat.V2),
  UNMUTE(Topic.FOLLOWS, LogFormat.V2),
  USER_BAN(Topic.FOLLOWS, LogFormat.V2),
  USER_UNBAN(Topic.FOLLOWS, LogFormat.V2),
  USER_ERASE(Topic.FOLLOWS, LogFormat.V2),
  NOTIFICATIONS_READ(Topic.FOLLOWS, LogFormat.V2),

  CLICK(Topic.CLICKS, LogFormat.V1),
  COUNT(Topic.CLICKS, LogFormat.V1),
  SCORE(Topic.CLICKS, LogFormat.V2),
  CART_ADD(Topic.CARTS, LogFormat.V1),
  CART_SET(Topic.CARTS, LogFormat.V1),
  CART_REMOVE(Topic.CARTS, LogFormat.V1),
  CART_CLEAR(Topic.CARTS, LogFormat.V1),
  LOTTERY_ENTER(Topic.LOTTERIES, LogFormat.V1),
  LOTTERY_DRAW(Topic.LOTTERIES, LogFormat.V1);

  private static final Map<String, EventType> BY_LABEL =
      Arrays.stream(values()).collect(toMap(EventType::toString, type -> type));

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '.');
  private final Topic topic;
  private final LogFormat firstFormat;

  EventType(Topic topic, LogFormat firstFormat) {
    this.topic = topic;
    this.firstFormat = firstFormat;
  }

  /**
   * Returns the type named {@code label}, ignoring case. Throws {@link Refusal} if it is unknown.
   */
  public static EventType fromLabel(String label) {
    return fromLabel(label, LogFormat.CURRENT);
  }

  /** Like {@link #fromLabel(String)}, but a type that is newer than {@code format} is unknown. */
  static EventType fromLabel(String label, LogFormat format) {
    EventType type = BY_LABEL.get(label);
    if (type == null) {
      type = BY_LABEL.get(label.toLowerCase(Locale.ROOT));
    }
    if (type == null || !format.includes(type.firstFormat)) {
      List<EventType> definedTypes =
          Arrays.stream(values()).filter(it -> format.includes(it.firstFormat)).toList();
      throw new Refusal(
          Code.UNKNOWN_TYPE,
          "\"type\" is " + Refusal.quote(label) + ", not one of " + definedTypes);
    }
    return type;
  }

  public LogFormat getFirstFormat() {
    return firstFormat;
  }

  public Topic getTopic() {
    return topic;
  }

  /** Builds this type's action from {@code rawEvent}, applying the defaults of optional fields. */
  Action readAction(RawEvent rawEvent) {
    return switch (this) {
      case POST ->
          new Post(
              rawEvent.readRequiredName(Field.USER),
              rawEvent.readRequiredNameWithFallback(Field.POST, Field.ID),
              rawEvent.readPostText(Field.TITLE),
              rawEvent.readPostText(Field.CONTENT),
              rawEvent.readText(Field.LINK),
              rawEvent.readNameList(Field.MENTIONS),
              rawEvent.readObject(Field.DATA),
              rawEvent.readName(Field.GROUP),
              rawEvent.readLong(Field.UP),
              rawEvent.readLong(Field.DOWN),
              rawEvent.readTextFormat(),
              rawEvent.readNameList(Field.GROUPS),
              rawEvent.readName(Field.REPLY_TO),
              rawEvent.readName(Field.REPOST_OF));
      case POST_EDIT ->
          new PostEdit(
              rawEvent.readRequiredName(Field.POST),
              rawEvent.readPostText(Field.TITLE),
              rawEvent.readPostText(Field.CONTENT),
              rawEvent.readText(Field.LINK),
              rawEvent.readNameList(Field.MENTIONS),
              rawEvent.readObject(Field.DATA),
              rawEvent.readTextFormat(),
              rawEvent.readNameList(Field.GROUPS));
      case POST_DELETE -> new PostDelete(rawEvent.readRequiredName(Field.POST));
      case VOTE ->
          new Vote(
              rawEvent.readRequiredName(Field.USER),
              rawEvent.readRequiredName(Field.POST),
              rawEvent.readLongOrDefault(Field.VALUE, 1));
      case LIKE ->
          new Like(rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.POST));
      case UNLIKE ->
          new Unlike(rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.POST));
      case FOLLOW ->
          new Follow(
              rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case UNFOLLOW ->
          new Unfollow(
              rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case BLOCK ->
          new Block(rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case UNBLOCK ->
          new Unblock(
              rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case MUTE ->
          new Mute(rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case UNMUTE ->
          new Unmute(
              rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.TARGET));
      case USER_BAN -> new UserBan(rawEvent.readRequiredName(Field.USER));
      case USER_UNBAN -> new UserUnban(rawEvent.readRequiredName(Field.USER));
      case USER_ERASE -> new UserErase(rawEvent.readRequiredName(Field.USER));
      case NOTIFICATIONS_READ -> new NotificationsRead(rawEvent.readRequiredName(Field.USER));
      case CLICK ->
          new Click(
              rawEvent.readRequiredName(Field.TOPIC),
              rawEvent.readNameOrDefault(Field.BOARD, Click.DEFAULT_BOARD),
              rawEvent.readLongOrDefault(Field.COUNT, 1),
              rawEvent.getFormat().includes(LogFormat.V2) ? rawEvent.readName(Field.USER) : null);
      case COUNT ->
          new Count(
              rawEvent.readRequiredName(Field.COUNTER), rawEvent.readLongOrDefault(Field.BY, 1));
      case SCORE ->
          new Score(
              rawEvent.readRequiredName(Field.LEADERBOARD),
              rawEvent.readRequiredName(Field.USER),
              rawEvent.readRequiredLong(Field.VALUE),
              Score.Keep.fromLabel(
                  rawEvent.readNameOrDefault(Field.KEEP, Score.Keep.MAX.toString())));
      case CART_ADD ->
          new CartAdd(
              rawEvent.readRequiredName(Field.USER),
              rawEvent.readRequiredName(Field.ITEM),
              rawEvent.readLongOrDefault(Field.QUANTITY, 1));
      case CART_SET ->
          new CartSet(
              rawEvent.readRequiredName(Field.USER),
              rawEvent.readRequiredName(Field.ITEM),
              rawEvent.readRequiredLong(Field.QUANTITY));
      case CART_REMOVE ->
          new CartRemove(
              rawEvent.readRequiredName(Field.USER), rawEvent.readRequiredName(Field.ITEM));
      case CART_CLEAR -> new CartClear(rawEvent.readRequiredName(Field.USER));
      case LOTTERY_ENTER ->
          new LotteryEnter(
              rawEvent.readRequiredName(Field.LOTTERY), rawEvent.readRequiredName(Field.USER));
      case LOTTERY_DRAW -> {
        rawEvent.readRequiredName(Field.ID);
        yield new LotteryDraw(
            rawEvent.readRequiredName(Field.LOTTERY),
            rawEvent.readLongOrDefault(Field.WINNERS, 1),
            rawEvent.readName(Field.SEED),
            rawEvent.readBoolean(Field.REPEAT));
      }
    };
  }

  @Override
  public String toString() {
    return label;
  }
}
