package dev.fanfare.testkit.model;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The expected carts of users, and the expected lists of carts. */
record ExpectedCartResponses(ReferenceModel model, Consumer<ExpectedResponse> sink) {
  void emitAll(Set<String> users) {
    NameSampler.appendUnknown(users).forEach(this::emitCart);
    List<Map.Entry<String, Long>> updates =
        model.carts.getUpdateTimes().entrySet().stream()
            .filter(update -> !model.carts.getLines(update.getKey()).isEmpty())
            .filter(update -> !model.visibility.isHidden(update.getKey()))
            .sorted(Comparators.descendingBy(update -> -update.getValue(), Map.Entry::getKey))
            .toList();
    sink.accept(
        ExpectedResponse.PagedList.of(RequestTarget.of("carts"), updates, this::toSummaryJson));
    if (!updates.isEmpty()) {
      long cutoff = updates.get(updates.size() / 2).getValue();
      sink.accept(
          ExpectedResponse.PagedList.of(
              RequestTarget.of("carts")
                  .withParameter("updated_before", Instant.ofEpochMilli(cutoff)),
              updates.stream().filter(update -> update.getValue() < cutoff).toList(),
              this::toSummaryJson));
    }
  }

  private void emitCart(String user) {
    boolean isErased = model.visibility.isErased(user);
    Map<String, Long> lines = isErased ? Map.of() : model.carts.getLines(user);
    Map<String, @Nullable Object> json =
        describeCart(lines, isErased ? null : model.carts.getUpdateTimes().get(user));
    json.put(
        "items",
        lines.entrySet().stream()
            .map(line -> Map.of("item", line.getKey(), "quantity", line.getValue()))
            .toList());
    sink.accept(new ExpectedResponse.SingleObject(RequestTarget.of("users", user, "cart"), json));
  }

  private Object toSummaryJson(Map.Entry<String, Long> update) {
    Map<String, @Nullable Object> json =
        describeCart(model.carts.getLines(update.getKey()), update.getValue());
    json.put("user", update.getKey());
    return json;
  }

  private static Map<String, @Nullable Object> describeCart(
      Map<String, Long> lines, @Nullable Long updateTime) {
    Map<String, @Nullable Object> json = new HashMap<>();
    json.put("updated", updateTime == null ? null : Instant.ofEpochMilli(updateTime).toString());
    json.put("lines", lines.size());
    json.put("quantity", lines.values().stream().reduce(0L, Long::sum));
    return json;
  }
}
