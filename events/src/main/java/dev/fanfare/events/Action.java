package dev.fanfare.events;

import java.time.Instant;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The payload of an {@link Event}, without its id and time. Constructors validate their arguments
 * and throw {@link Refusal} for an invalid value.
 */
public sealed interface Action
    permits Post,
        PostEdit,
        PostDelete,
        Vote,
        Like,
        Unlike,
        Follow,
        Unfollow,
        Block,
        Unblock,
        Mute,
        Unmute,
        UserBan,
        UserUnban,
        UserErase,
        NotificationsRead,
        Click,
        Count,
        Score,
        CartAdd,
        CartSet,
        CartRemove,
        CartClear,
        LotteryEnter,
        LotteryDraw {

  EventType type();

  /**
   * Returns the partition key, which determines the shard. Events with the same key are ordered.
   */
  String key();

  /** Passes each field and its value to {@code out}. The value of an absent field is null. */
  void fields(BiConsumer<Field, @Nullable Object> out);

  /** Returns an event with no id and no time. Its time defaults to the log append time. */
  default Event event() {
    return new Event(this, null, null);
  }

  /** Returns an event that is deduplicated by {@code id}, so that resending it is safe. */
  default Event withId(String id) {
    return new Event(this, id, null);
  }

  /** Returns an event with the event time {@code time}. */
  default Event at(Instant time) {
    return new Event(this, null, time);
  }
}
