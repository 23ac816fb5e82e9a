package dev.fanfare.client.lotteries;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lottery with its number of {@code entrants} and its draws, oldest first. */
public record LotteryView(String lottery, long entrants, List<DrawView> draws) {
  /** A draw. An erased winner is null. */
  public record DrawView(String id, String seed, long entrants, List<@Nullable String> winners) {}
}
