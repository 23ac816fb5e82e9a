package dev.fanfare.features.lotteries.rules;

import static dev.fanfare.store.schema.KeyFamily.SHARD;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Action;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.Refusal;
import dev.fanfare.features.api.PublishedDraw;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.lotteries.LotterySchema;
import dev.fanfare.features.lotteries.LotterySchema.StoredDraw;
import dev.fanfare.store.Outcome;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/**
 * Draws winners from the current entrants: those with the lowest SHA-256 of the seed, a line feed
 * and the user name.
 */
public final class LotteryDrawRule implements Rule<LotteryDraw> {
  /** Bounds the size of a draw, which is stored in one commit. */
  private static final int MAX_WINNERS = 50_000;

  private static final int SEED_CHARS = 32;

  @SuppressWarnings("ArrayRecordComponent") // Compared only by LOWEST_FIRST.
  private record HashedEntrant(byte[] digest, String user) {}

  private static final Comparator<HashedEntrant> LOWEST_FIRST =
      Comparator.comparing(HashedEntrant::digest, Arrays::compareUnsigned);

  @Override
  public Outcome apply(TimestampedEvent<LotteryDraw> event, RuleContext context) {
    LotteryDraw draw = event.action();
    String lottery = draw.lottery();
    String id = Objects.requireNonNull(event.id());
    if (context.get(LotterySchema.DRAWS, lottery, id) != null) {
      return Outcome.DUPLICATE;
    }
    PublishedDraw published = context.getPublishedDraw();
    if (published == null) {
      computeDraw(event, id, context);
    } else {
      restoreDraw(lottery, id, published, context);
    }
    return Outcome.APPLIED;
  }

  /** Stores {@code published}, with null for each winner whose entry was removed. */
  private static void restoreDraw(
      String lottery, String id, PublishedDraw published, RuleContext context) {
    List<@Nullable String> winners = new ArrayList<>();
    while (winners.size() < published.winnerCount()) {
      winners.add(null);
    }
    context.forEachMember(
        LotterySchema.ENTRANTS,
        lottery,
        (user, score) -> {
          int index = published.winnerIndexer().applyAsInt(user);
          if (index >= 0) {
            winners.set(index, user);
          }
        });
    storeDraw(lottery, id, published.seed(), published.entrants(), winners, context);
  }

  private static void computeDraw(
      TimestampedEvent<LotteryDraw> event, String id, RuleContext context) {
    LotteryDraw draw = event.action();
    String lottery = draw.lottery();
    Set<String> excludedUsers = new HashSet<>();
    if (!draw.repeat()) {
      context.forEachMember(
          LotterySchema.WINNERS, lottery, (user, drawNumber) -> excludedUsers.add(user));
    }

    String seed = resolveSeed(event, context);
    MessageDigest sha256 = DigestUtils.getSha256Digest();
    PriorityQueue<HashedEntrant> lowestHashes = new PriorityQueue<>(LOWEST_FIRST.reversed());
    long entrantCount =
        context.forEachMember(
            LotterySchema.ENTRANTS,
            lottery,
            (user, score) -> {
              if (!excludedUsers.contains(user)) {
                lowestHashes.add(
                    new HashedEntrant(sha256.digest((seed + "\n" + user).getBytes(UTF_8)), user));
              }
              if (lowestHashes.size() > draw.winners()) {
                lowestHashes.remove();
              } else if (lowestHashes.size() > MAX_WINNERS) {
                throw new Refusal(
                    Code.OUT_OF_RANGE,
                    "\"winners\" is %d, but one draw can select at most %d; split it into several draws"
                        .formatted(draw.winners(), MAX_WINNERS));
              }
            });

    List<@Nullable String> winners = new ArrayList<>();
    lowestHashes.stream()
        .sorted(LOWEST_FIRST)
        .forEachOrdered(entrant -> winners.add(entrant.user()));
    storeDraw(lottery, id, seed, entrantCount, winners, context);
  }

  private static void storeDraw(
      String lottery,
      String id,
      String seed,
      long entrantCount,
      List<@Nullable String> winners,
      RuleContext context) {
    long drawNumber = context.getOrDefault(LotterySchema.DRAW_COUNTS, SHARD, lottery, 0L) + 1;
    context.put(LotterySchema.DRAW_COUNTS, SHARD, lottery, drawNumber);
    long winnerBytes =
        winners.stream()
            .filter(Objects::nonNull)
            .mapToLong(user -> user.getBytes(UTF_8).length)
            .sum();
    StoredDraw stored = new StoredDraw(drawNumber, seed, entrantCount, winners.size(), winnerBytes);
    context.put(LotterySchema.DRAWS, lottery, id, stored);
    context.put(LotterySchema.DRAW_ORDER, lottery, id, drawNumber);
    for (int start = 0; start < winners.size(); start += LotterySchema.WINNERS_PER_CHUNK) {
      List<@Nullable String> chunk =
          winners.subList(start, Math.min(start + LotterySchema.WINNERS_PER_CHUNK, winners.size()));
      context.put(
          LotterySchema.DRAW_WINNERS,
          lottery,
          stored.formatChunkField(start),
          new LotterySchema.WinnerChunk(chunk));
    }
    winners.stream()
        .filter(Objects::nonNull)
        .forEach(user -> context.put(LotterySchema.WINNERS, lottery, user, drawNumber));
  }

  @Override
  public Event resolveEvent(TimestampedEvent<LotteryDraw> event, RuleContext context) {
    LotteryDraw draw = event.action();
    Action seeded =
        new LotteryDraw(draw.lottery(), draw.winners(), resolveSeed(event, context), draw.repeat());
    return new Event(seeded, event.id(), Instant.ofEpochMilli(event.timeMillis()));
  }

  private static String resolveSeed(TimestampedEvent<LotteryDraw> event, RuleContext context) {
    String providedSeed = event.action().seed();
    if (providedSeed != null) {
      return providedSeed;
    }
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, context.getSecret())
        .hmacHex(event.action().lottery() + "\n" + event.id())
        .substring(0, SEED_CHARS);
  }
}
