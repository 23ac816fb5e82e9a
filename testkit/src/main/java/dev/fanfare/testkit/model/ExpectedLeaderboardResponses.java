package dev.fanfare.testkit.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The expected responses under {@code /leaderboards}. */
final class ExpectedLeaderboardResponses {
  private static final NameSampler USER_SAMPLER = new NameSampler(4);

  private record ExpectedEntry(long rank, String user, long value) {}

  private final ReferenceModel model;
  private final Consumer<ExpectedResponse> sink;

  ExpectedLeaderboardResponses(ReferenceModel model, Consumer<ExpectedResponse> sink) {
    this.model = model;
    this.sink = sink;
  }

  void emitAll() {
    List<Object> summaries = new ArrayList<>();
    for (String name : model.leaderboards.getNames()) {
      for (String keep : model.leaderboards.getKeeps(name)) {
        int userCount = model.leaderboards.getValues(name, keep).size();
        summaries.add(Map.of("leaderboard", name, "keep", keep, "users", userCount));
        emitLeaderboard(name, keep);
      }
    }
    emitLeaderboard(NameSampler.UNKNOWN_NAME, "max");
    sink.accept(
        ExpectedResponse.PagedList.of(RequestTarget.of("leaderboards"), summaries, item -> item));
  }

  private void emitLeaderboard(String name, String keep) {
    Map<String, Long> values = model.leaderboards.getValues(name, keep);
    RequestTarget route = RequestTarget.of("leaderboards", name).withParameter("keep", keep);
    List<ExpectedEntry> entries = rankVisibleUsers(values, keep);
    sink.accept(ExpectedResponse.PagedList.of(route, entries, entry -> entry));
    for (String user :
        NameSampler.appendUnknown(USER_SAMPLER.sample(values.keySet(), name + keep))) {
      RequestTarget userRoute =
          RequestTarget.of("leaderboards", name, "users", user).withParameter("keep", keep);
      int index = findIndex(entries, user);
      sink.accept(
          index < 0
              ? new ExpectedResponse.NotFound(userRoute)
              : new ExpectedResponse.SingleObject(userRoute, entries.get(index)));
      emitAround(route, entries, user);

      Map<String, Long> followeeValues = new HashMap<>(values);
      followeeValues
          .keySet()
          .removeIf(other -> !other.equals(user) && !model.follows.isActive(user, other));
      List<ExpectedEntry> followees =
          model.visibility.isErased(user) ? List.of() : rankVisibleUsers(followeeValues, keep);
      RequestTarget followeeRoute = route.withParameter("followed_by", user);
      sink.accept(ExpectedResponse.PagedList.of(followeeRoute, followees, entry -> entry));
      emitAround(followeeRoute, followees, user);
    }
  }

  private void emitAround(RequestTarget route, List<ExpectedEntry> entries, String user) {
    int limit = 1 + Math.floorMod((route + user).hashCode(), 6);
    RequestTarget target = route.withParameter("around", user).withParameter("limit", limit);
    int index = findIndex(entries, user);
    if (index < 0) {
      sink.accept(new ExpectedResponse.NotFound(target));
      return;
    }
    // Grows the page from the user, one entry at a time, below first.
    int start = index;
    int end = index + 1;
    while (end - start < Math.min(limit, entries.size())) {
      if (start == 0 || (end < entries.size() && end - 1 - index <= index - start)) {
        end++;
      } else {
        start--;
      }
    }
    sink.accept(
        new ExpectedResponse.SingleObject(target, Map.of("items", entries.subList(start, end))));
  }

  private static int findIndex(List<ExpectedEntry> entries, String user) {
    return entries.stream().map(ExpectedEntry::user).toList().indexOf(user);
  }

  private List<ExpectedEntry> rankVisibleUsers(Map<String, Long> values, String keep) {
    int sign = keep.equals("min") ? -1 : 1;
    List<Map.Entry<String, Long>> sorted = new ArrayList<>(values.entrySet());
    sorted.sort(Comparators.descendingBy(entry -> sign * entry.getValue(), Map.Entry::getKey));
    Map<Long, Integer> ranksByValue = new HashMap<>();
    List<ExpectedEntry> entries = new ArrayList<>();
    for (int index = 0; index < sorted.size(); index++) {
      String user = sorted.get(index).getKey();
      long value = sorted.get(index).getValue();
      int rank = ranksByValue.merge(value, index + 1, Math::min);
      if (!model.visibility.isHidden(user)) {
        entries.add(new ExpectedEntry(rank, user, value));
      }
    }
    return entries;
  }
}
