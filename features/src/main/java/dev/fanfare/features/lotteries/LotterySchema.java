package dev.fanfare.features.lotteries;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.Table;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Redis key families of lotteries. A lottery exists once it has an entrant or a draw. */
public final class LotterySchema {
  /** The number of winners in each chunk of a draw but the last. */
  public static final int WINNERS_PER_CHUNK = 250;

  /**
   * A draw, without its winners.
   *
   * @param number its 1-based sequence number in log order
   * @param winnerBytes the total length of the winners' names in UTF-8
   */
  public record StoredDraw(
      long number, String seed, long entrants, int winnerCount, long winnerBytes) {
    /**
     * Returns the field of {@link #DRAW_WINNERS} that contains the winner at {@code winnerIndex}.
     */
    public String formatChunkField(int winnerIndex) {
      return number + ":" + winnerIndex / WINNERS_PER_CHUNK;
    }
  }

  /** Consecutive winners of one draw. A winner whose entry was removed is null. */
  public record WinnerChunk(List<@Nullable String> users) {}

  /** Per lottery: its entrants. Scores are 0, so they are ordered by name. */
  public static final Table<Long> ENTRANTS = Table.sortedSet("entrants");

  /** Per lottery: all winners, scored by the number of the latest draw that they won. */
  public static final Table<Long> WINNERS = Table.sortedSet("winners");

  /** Per lottery: maps each draw's event id to its result. */
  public static final Table<StoredDraw> DRAWS = Table.hash("draws", Codec.json(StoredDraw.class));

  /** Per lottery: the ids of its draws, scored by their numbers. */
  public static final Table<Long> DRAW_ORDER = Table.sortedSet("draw-order");

  /** Per lottery: the winners of each draw in chunks, so that a page does not load a whole draw. */
  public static final Table<WinnerChunk> DRAW_WINNERS =
      Table.hash("draw-winners", Codec.json(WinnerChunk.class))
          .withLargeValues(
              chunk ->
                  chunk.users().stream().filter(Objects::nonNull).mapToInt(String::length).sum());

  /** Per shard: maps each lottery to its number of draws. */
  public static final Table<Long> DRAW_COUNTS = Table.hash("drawn", Codec.LONG);

  private LotterySchema() {}
}
