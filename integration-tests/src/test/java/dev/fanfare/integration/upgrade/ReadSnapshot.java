package dev.fanfare.integration.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.testkit.audit.JsonDiff;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The response of each of 0.1's read routes over {@link FormatOneEvents}. */
final class ReadSnapshot {
  private static final Pattern SHORT_LINK = Pattern.compile("/s/(\\w+)");
  private static final String WHOLE_LIST = "limit=1000";

  private final Map<String, JsonNode> responses = new LinkedHashMap<>();

  ReadSnapshot(ApiClient client) {
    this(client, List.of());
  }

  ReadSnapshot(ApiClient client, List<String> additionalTargets) {
    for (String target :
        Stream.concat(listTargets(client).stream(), additionalTargets.stream()).toList()) {
      responses.put(target, fetchResponse(client, target));
    }
    assertThat(responses.get("lotteries/l").at("/draws/0/winners")).hasSize(5);
    assertThat(responses.keySet()).anyMatch(target -> target.startsWith("links/"));
  }

  /** Asserts that {@code client} gives the same responses, apart from added fields. */
  void assertMatches(ApiClient client) {
    assertThat(
            responses.entrySet().stream()
                .flatMap(
                    expected ->
                        JsonDiff.findFirstDifference(
                            expected.getKey(),
                            expected.getValue(),
                            fetchResponse(client, expected.getKey()))
                            .stream()))
        .isEmpty();
  }

  private static JsonNode fetchResponse(ApiClient client, String target) {
    ApiResponse response = client.get("/v1/" + target);
    assertThat(response.status()).as(target + ": " + response.body()).isIn(200, 404);
    return ApiClient.parseJson(
        response.status() == 404 ? "404" : response.body().replace(client.url(), ""));
  }

  private static List<String> listTargets(ApiClient client) {
    List<String> singles =
        new ArrayList<>(List.of("lotteries/l", "counters/c1", "posts/extra", "posts/surrogate"));
    List<String> lists = new ArrayList<>(List.of("counters?", "boards?", "lotteries/l/entrants?"));
    for (String sort : List.of("score", "new", "top", "likes")) {
      for (String group : List.of("", "group=g0&", "group=g1&", "group=other&")) {
        lists.add("posts?" + group + "sort=" + sort + "&");
      }
    }
    String days = "date=" + client.getJson("/v1/status").get("today").asText() + "&days=2";
    for (String board : List.of("b", "hashtags")) {
      lists.add("boards/" + board + "?" + days + "&");
      lists.add("boards/" + board + "/series?" + days + "&");
    }
    for (int post = 0; post < FormatOneEvents.POST_COUNT; post++) {
      singles.addAll(
          List.of(
              "posts/p" + post,
              "posts/p" + post + "/likes/u1",
              "boards/b/topics/p" + post + "?" + days));
      lists.add("posts/p" + post + "/likes?");
    }
    for (int user = 0; user < FormatOneEvents.USER_COUNT; user++) {
      String prefix = "users/u" + user;
      String otherUser = "u" + (user + 1) % FormatOneEvents.USER_COUNT;
      singles.addAll(List.of(prefix, prefix + "/cart", prefix + "/following/" + otherUser));
      Stream.of(
              "followers",
              "following",
              "posts",
              "mentions",
              "inbox",
              "timeline",
              "suggestions",
              "common/" + otherUser,
              "via/" + otherUser)
          .forEach(list -> lists.add(prefix + "/" + list + "?"));
    }
    SHORT_LINK
        .matcher(client.get("/v1/posts?" + WHOLE_LIST).body())
        .results()
        .forEach(link -> singles.add("links/" + link.group(1)));
    return Stream.concat(singles.stream(), lists.stream().map(list -> list + WHOLE_LIST)).toList();
  }
}
