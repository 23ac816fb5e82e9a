package dev.fanfare.processor.formatone;

import dev.fanfare.events.Action;
import dev.fanfare.events.CartSet;
import dev.fanfare.events.Event;
import dev.fanfare.events.Follow;
import dev.fanfare.events.Like;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Unfollow;
import dev.fanfare.events.Unlike;
import dev.fanfare.events.Vote;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import dev.fanfare.store.schema.Codec;
import java.time.Instant;
import java.util.Set;

/**
 * Converts the keys that belong to one post, user or lottery, in which each member is the result of
 * one event: votes, likes, follows, cart lines and entrants. Applying such an event twice is
 * harmless.
 */
record EntityKeyConverter(FormatOneView view, ConvertedLogWriter writer) {
  /** The time of an author's initial vote, which the converted post casts again. */
  private static final long INITIAL_VOTE_MILLIS = -(1L << 50);

  private static final Set<String> HASH_FAMILIES =
      Set.of("voters", "unliked", "unfollowed", "cart");
  private static final Set<String> SORTED_SET_FAMILIES = Set.of("likers", "following", "entrants");

  /** Scans the keyspace once, for all shards. */
  void convertKeys() {
    view.scanKeys(
        keys -> {
          view.scanHashes(
              keys.stream().filter(key -> HASH_FAMILIES.contains(key.family())).toList(),
              (key, field, value) -> convertMember(key, field, Codec.LONG.decode(value)));
          view.scanSortedSets(
              keys.stream().filter(key -> SORTED_SET_FAMILIES.contains(key.family())).toList(),
              this::convertMember);
        });
  }

  private void convertMember(ViewKey key, String member, long value) {
    String entityId = key.entityId();
    if (key.family().equals("voters") && value >> 2 == INITIAL_VOTE_MILLIS) {
      return;
    }
    Event event =
        switch (key.family()) {
          // A ballot is its time, followed by two bits with its value plus 1.
          case "voters" -> createEvent(new Vote(member, entityId, (value & 3) - 1), value >> 2);
          case "likers" -> createEvent(new Like(member, entityId), value);
          case "unliked" -> createEvent(new Unlike(member, entityId), value);
          case "following" -> createEvent(new Follow(entityId, member), value);
          case "unfollowed" -> createEvent(new Unfollow(entityId, member), value);
          case "cart" -> new CartSet(entityId, member, value).event();
          case "entrants" -> new LotteryEnter(entityId, member).event();
          default -> throw new IllegalArgumentException("unexpected key family " + key.family());
        };
    writer.appendEvent(key.shard(), event);
  }

  private static Event createEvent(Action action, long timeMillis) {
    return new Event(action, null, Instant.ofEpochMilli(timeMillis));
  }
}
