package dev.fanfare.events;

import java.util.List;
import java.util.Locale;

/** The Kafka topics that processors consume. Shard n consumes partition n of each topic. */
public enum Topic {
  POSTS,
  VOTES,
  FOLLOWS,
  CLICKS,
  CARTS,
  LOTTERIES,
  /** Carries effects between shards. Only processors write it, and each generation has its own. */
  RELAY;

  public static final List<Topic> ALL = List.of(values());

  /** The topics that applications produce to. */
  public static final List<Topic> INPUTS = ALL.stream().filter(topic -> topic != RELAY).toList();

  private final String label = name().toLowerCase(Locale.ROOT);

  /** Returns the topic whose {@link #toString} is {@code label}. */
  public static Topic fromLabel(String label) {
    return valueOf(label.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return label;
  }
}
