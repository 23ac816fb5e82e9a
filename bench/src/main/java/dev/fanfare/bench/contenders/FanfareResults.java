package dev.fanfare.bench.contenders;

import static dev.fanfare.bench.rig.BenchmarkAssertions.checkEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.bench.input.CheckedValue;
import dev.fanfare.bench.input.GeneratedInput;
import dev.fanfare.bench.rig.BenchmarkAssertions;
import dev.fanfare.events.Score;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.stream.Stream;

/** Checks Fanfare's results through its HTTP API. */
public final class FanfareResults {
  private FanfareResults() {}

  /** Checks that the namespace has applied all of {@code input}, and no other event. */
  public static void verifyTotals(ApiClient api, GeneratedInput input) {
    JsonNode totals = api.getJson("/v1/status").required("totals");
    int duplicateCount = input.getDuplicateCount();
    checkEqual(
        "totals.applied",
        (long) input.getWorkload().getRecordCount() - duplicateCount,
        totals.required("applied").asLong());
    checkEqual("totals.duplicates", duplicateCount, totals.required("duplicates").asLong());
    checkEqual("totals.waiting", 0, totals.required("waiting").asLong());
    checkEqual("totals.rejected", 0, totals.required("rejected").asLong());
  }

  /** Checks the sampled values of {@code input}. */
  public static void verifyValues(ApiClient api, GeneratedInput input) {
    input.computeExpectedValues().entrySet().parallelStream()
        .forEach(
            expected ->
                BenchmarkAssertions.checkWithin(
                    expected.getKey().toString(),
                    expected.getValue(),
                    expected.getKey().computeTolerance(expected.getValue()),
                    readValue(api, expected.getKey())));
  }

  private static long readValue(ApiClient api, CheckedValue value) {
    String name = value.name();
    return switch (value.quantity()) {
      case CLICKS ->
          api
              .getJson(
                  "/v1/boards/topics/series?days="
                      + CheckedValue.BOARD_DAY_COUNT
                      + "&topic="
                      + name)
              .required("items")
              .findValues("count")
              .stream()
              .mapToLong(JsonNode::asLong)
              .sum();
      case TOPIC_USERS ->
          readField(
              api,
              "boards/topics/topics/" + name + "?days=" + CheckedValue.BOARD_DAY_COUNT,
              "users");
      case VOTES -> readField(api, "posts/" + name, "votes");
      case LIKES -> readField(api, "posts/" + name + "/likes?limit=1", "total");
      case COUNTER -> readField(api, "counters/" + name, "value");
      case SCORES ->
          Stream.of(Score.Keep.values())
              .map(
                  keep ->
                      "leaderboards/%s/users/%s?keep=%s"
                          .formatted(CheckedValue.LEADERBOARD, name, keep))
              .mapToLong(path -> readField(api, path, "value"))
              .sum();
      case CART -> readField(api, "users/" + name + "/cart", "quantity");
      case FOLLOWERS -> readField(api, "users/" + name, "followers");
      case INBOX ->
          CheckedValue.computeChecksum(
              api
                  .getJson("/v1/users/" + name + "/inbox?limit=1000")
                  .required("items")
                  .findValuesAsText("id")
                  .stream());
      case ENTRANTS -> readField(api, "lotteries/" + name, "entrants");
    };
  }

  /** Returns {@code field} of the response, or 0 if its status is 404. */
  private static long readField(ApiClient api, String path, String field) {
    ApiResponse response = api.get("/v1/" + path);
    return response.status() == 404 ? 0 : response.parseJson().required(field).asLong();
  }
}
