package dev.fanfare.features;

import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.features.lotteries.LotterySchema;
import dev.fanfare.store.read.TableScanner;
import dev.fanfare.store.schema.KeyFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the draws of a generation as they are stored, hidden winners included. */
public record DrawResultReader(TableScanner scanner) {
  /** The result of a draw. A winner who was removed is null. */
  public record CompleteDraw(
      String lottery, String id, String seed, long entrants, List<@Nullable String> winners) {}

  /** Passes each draw of the generation to {@code drawHandler}. */
  public void forEachDraw(Consumer<CompleteDraw> drawHandler) {
    for (int shard = 0; shard < scanner.generation().settings().getShardCount(); shard++) {
      for (String lottery :
          scanner.scanFields(shard, LotterySchema.DRAW_COUNTS, KeyFamily.SHARD).keySet()) {
        scanner
            .scanFields(shard, LotterySchema.DRAWS, lottery)
            .forEach((id, draw) -> drawHandler.accept(loadWinners(lottery, id, draw)));
      }
    }
  }

  public Optional<CompleteDraw> findDraw(String lottery, String id) {
    return scanner
        .fetchField(computeShard(lottery), LotterySchema.DRAWS, lottery, id)
        .map(draw -> loadWinners(lottery, id, draw));
  }

  private CompleteDraw loadWinners(String lottery, String id, LotterySchema.StoredDraw draw) {
    List<@Nullable String> winners = new ArrayList<>();
    for (int index = 0; index < draw.winnerCount(); index += LotterySchema.WINNERS_PER_CHUNK) {
      winners.addAll(
          scanner
              .fetchField(
                  computeShard(lottery),
                  LotterySchema.DRAW_WINNERS,
                  lottery,
                  draw.formatChunkField(index))
              .orElseThrow(
                  () ->
                      new Unusable(
                          "the winners of draw "
                              + Refusal.quote(id)
                              + " are missing from Redis; run `fanfare rebuild`"))
              .users());
    }
    return new CompleteDraw(lottery, id, draw.seed(), draw.entrants(), winners);
  }

  private int computeShard(String lottery) {
    return scanner.generation().settings().computeShard(lottery);
  }
}
