package dev.fanfare.testkit.model;

import dev.fanfare.events.LotteryDraw;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Entrants and draws in log order. Winners are computed on read, once the seeds are known. */
final class LotteryModel {
  private record DrawRequest(String id, LotteryDraw draw, int entrantCount) {}

  record DrawResult(String id, String seed, int entrants, List<@Nullable String> winners) {
    DrawResult withNullWinners(Predicate<String> isRemoved) {
      return new DrawResult(
          id,
          seed,
          entrants,
          winners.stream()
              .<@Nullable String>map(user -> user == null || isRemoved.test(user) ? null : user)
              .toList());
    }
  }

  private final Map<String, Set<String>> entrants = new HashMap<>();
  private final Map<String, List<DrawRequest>> draws = new HashMap<>();

  void enter(String lottery, String user) {
    getOrCreateEntrants(lottery).add(user);
  }

  void draw(String id, LotteryDraw draw) {
    draws
        .computeIfAbsent(draw.lottery(), name -> new ArrayList<>())
        .add(new DrawRequest(id, draw, getOrCreateEntrants(draw.lottery()).size()));
  }

  Set<String> getNames() {
    return entrants.keySet();
  }

  Set<String> getEntrants(String lottery) {
    return entrants.getOrDefault(lottery, Set.of());
  }

  /**
   * Computes the draws of {@code lottery}. {@code seedResolver} maps the id of a draw without a
   * seed to its generated seed.
   */
  List<DrawResult> computeDraws(String lottery, UnaryOperator<String> seedResolver) {
    List<DrawResult> results = new ArrayList<>();
    Set<String> earlierWinners = new HashSet<>();
    for (DrawRequest request : draws.getOrDefault(lottery, List.of())) {
      String seed =
          request.draw.seed() != null ? request.draw.seed() : seedResolver.apply(request.id);
      Map<String, String> byHash = new TreeMap<>();
      getEntrants(lottery).stream()
          .limit(request.entrantCount)
          .filter(user -> request.draw.repeat() || !earlierWinners.contains(user))
          .forEach(user -> byHash.put(DigestUtils.sha256Hex(seed + "\n" + user), user));
      List<String> winners = byHash.values().stream().limit(request.draw.winners()).toList();
      earlierWinners.addAll(winners);
      results.add(new DrawResult(request.id, seed, request.entrantCount, winners));
    }
    return results;
  }

  private Set<String> getOrCreateEntrants(String lottery) {
    return entrants.computeIfAbsent(lottery, name -> new LinkedHashSet<>());
  }
}
