package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LeaderboardScenariosTest {
  private static final String ENTRY_FIELDS = "rank user value";

  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  private static List<String> listEntries(String target) {
    return fixture.selectItemFields("leaderboards/" + target, ENTRY_FIELDS);
  }

  @Test
  void eachKeepIsItsOwnLeaderboardAndScopesIds() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
            """
            {type:'score', leaderboard:'keeps', keep:'%1$s', user:'ana', value:900, id:'a', time:2}
            {type:'score', leaderboard:'keeps', keep:'%1$s', user:'ana', value:900, id:'a', time:2}
            {type:'score', leaderboard:'keeps', keep:'%1$s', user:'ana', value:700, id:'b', time:2}
            {type:'score', leaderboard:'keeps', keep:'%1$s', user:'ana', value:-5, id:'c', time:1}
            {type:'score', leaderboard:'keeps', keep:'%1$s', user:'bo', value:0}""",
            "max", "min", "latest", "sum"));
    assertThat(listEntries("keeps")).containsExactly("1 ana 900", "2 bo 0");
    assertThat(listEntries("keeps?keep=min")).containsExactly("1 ana -5", "2 bo 0");
    assertThat(listEntries("keeps?keep=latest")).containsExactly("1 ana 700", "2 bo 0");
    assertThat(listEntries("keeps?keep=sum")).containsExactly("1 ana 1595", "2 bo 0");
    assertThat(fixture.selectItemFields("leaderboards", "leaderboard keep users"))
        .containsSequence("keeps latest 2", "keeps max 2", "keeps min 2", "keeps sum 2");
  }

  @Test
  void valuesAreExactUpToTheLimitAndRejectedBeyondIt() {
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'score', leaderboard:'exact', keep:'sum', user:'ana', value:9007199254740991}
                {type:'score', leaderboard:'exact', keep:'sum', user:'ana', value:1}
                {type:'score', leaderboard:'exact', keep:'sum', user:'bo', value:9007199254740990}
                {type:'score', leaderboard:'exact', keep:'sum', user:'cy', value:-9007199254740991}
                {type:'score', leaderboard:'exact', keep:'sum', user:'cy', value:-1}
                {type:'score', leaderboard:'exact', keep:'sum', user:'di', value:9007199254740989}
                {type:'score', leaderboard:'exact', user:'di', value:9007199254740992}
                {type:'score', leaderboard:'exact', user:'di', value:1, keep:'best'}
                {type:'score', leaderboard:'exact', user:'di'}
                """))
        .containsExactly(
            "1 out_of_range",
            "4 out_of_range",
            "6 invalid_field",
            "7 invalid_field",
            "8 missing_field");
    List<String> expected =
        List.of(
            "1 ana 9007199254740991",
            "2 bo 9007199254740990",
            "3 di 9007199254740989",
            "4 cy -9007199254740991");
    assertThat(listEntries("exact?keep=sum")).isEqualTo(expected);
    assertThat(List.of("ana", "bo", "di", "cy"))
        .map(
            user ->
                fixture.selectFields(
                    "leaderboards/exact/users/" + user + "?keep=sum", ENTRY_FIELDS))
        .isEqualTo(expected);
  }

  @Test
  void pagesStayFullAndKeepRanksAcrossTiesAndBannedUsers() {
    // Users descend from u599 in ties of 7, then of 150. Two long runs and every fifth are banned.
    StringBuilder events = new StringBuilder();
    List<String> expected = new ArrayList<>();
    for (int index = 0; index < 500; index++) {
      String user = "u" + (599 - index);
      int rank = index < 140 ? index / 7 * 7 + 1 : (index - 140) / 150 * 150 + 141;
      events.append(
          "{type:'score', leaderboard:'ties', user:'%s', value:%d}\n".formatted(user, -rank));
      if (index < 30 || (index > 200 && index < 330) || index % 5 == 0) {
        events.append("{type:'user.ban', user:'%s'}\n".formatted(user));
      } else {
        expected.add(rank + " " + user + " " + -rank);
      }
    }
    fixture.sendAccepted(events.toString());

    List<String> paged = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page = fixture.fetchJson("leaderboards/ties?limit=9&cursor=" + cursor);
      paged.addAll(ScenarioFixture.selectItemFields(page.get("items"), ENTRY_FIELDS));
      cursor = page.get("next").textValue();
    }
    assertThat(paged).isEqualTo(expected);

    for (int index = 0; index < expected.size(); index++) {
      String user = expected.get(index).split(" ", -1)[1];
      int limit = List.of(1, 2, 5, 24, 25).get(index % 5);
      int start = Math.max(0, Math.min(index - (limit - 1) / 2, expected.size() - limit));
      String target = "ties?limit=" + limit + "&around=" + user;
      JsonNode page = fixture.fetchJson("leaderboards/" + target);
      assertThat(ScenarioFixture.selectItemFields(page.get("items"), ENTRY_FIELDS))
          .as(target)
          .isEqualTo(expected.subList(start, start + limit));
      assertThat(page.get("next").isNull()).as(target).isEqualTo(start + limit == expected.size());
      if (index % 20 == 2 && page.hasNonNull("next")) {
        assertThat(listEntries(target + "&cursor=" + page.get("next").asText()))
            .startsWith(expected.get(start + limit));
      }
    }
    assertThat(List.of("ties?around=u599", "ties/users/u599", "ties?around=nobody"))
        .map(target -> fixture.fetchStatusCode("leaderboards/" + target))
        .containsOnly(404);
  }

  @Test
  void followedByRanksAUserAndTheirFolloweesAmongThemselves() {
    Object[] numbers = IntStream.range(0, 1100).boxed().toArray();
    fixture.sendAccepted(
        ScenarioFixture.formatEach("{type:'follow', user:'eve', target:'f%s'}", numbers)
            + """
            {type:'score', leaderboard:'friends', user:'stranger', value:9}
            {type:'score', leaderboard:'friends', user:'f0', value:8}
            {type:'score', leaderboard:'friends', user:'f1', value:7}
            {type:'score', leaderboard:'friends', user:'f1099', value:5}
            {type:'score', leaderboard:'friends', user:'eve', value:5}
            {type:'user.ban', user:'f1'}
            """);
    assertThat(listEntries("friends?followed_by=eve"))
        .containsExactly("1 f0 8", "3 f1099 5", "3 eve 5");
    assertThat(listEntries("friends?followed_by=eve&around=eve&limit=1"))
        .containsExactly("3 eve 5");
  }

  @Test
  void cursorPagesThroughLeaderboardsWithLongestNames() {
    String name = "a".repeat(512);
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
            "{type:'score', leaderboard:'" + name + "', keep:'%s', user:'ana', value:1}",
            "latest",
            "min"));
    String cursor = fixture.selectFields("leaderboards?limit=1", "next");
    assertThat(
            fixture.selectItemFields("leaderboards?limit=1&cursor=" + cursor, "leaderboard keep"))
        .containsExactly(name + " min");
  }

  @Test
  void followedByIsNotPublicAndInvalidParametersAreNamed() {
    Pipeline pipeline = fixture.getPipeline();
    var options =
        new GatewayOptions("127.0.0.1", 0, List.of("write"), List.of("read"), true, List.of());
    try (Gateway gateway =
        Gateway.start(options, pipeline.getRedis(), pipeline.getNamespace(), null)) {
      ApiClient anonymous = ApiClient.of(gateway.port());
      assertThat(anonymous.get("/v1/leaderboards/none").status()).isEqualTo(200);
      assertThat(anonymous.get("/v1/leaderboards/none?followed_by=ana").status()).isEqualTo(401);
      assertThat(anonymous.get("/v1/leaderboards/none?keep=best").getProblemDetail())
          .startsWith("\"keep\" must be one of");
      assertThat(anonymous.get("/v1/leaderboards/none?around=ana&page=2").getProblemDetail())
          .isEqualTo("\"page\" cannot be combined with \"around\"");
    }
  }
}
