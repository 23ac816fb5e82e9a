package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Click;
import dev.fanfare.events.Event;
import dev.fanfare.events.Setting;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.http.ApiResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hours, distinct users and {@code around}, in a zone whose offset is 5 hours and 45 minutes. */
class BoardScenariosTest {
  private static final ZoneId ZONE = ZoneId.of("Asia/Kathmandu");

  @RegisterExtension
  static final ScenarioFixture FIXTURE = new ScenarioFixture(Map.of(Setting.ZONE, ZONE.getId()));

  private static void sendEvents(List<Event> events) {
    assertThat(FIXTURE.getPipeline().getClient().sendEvents(events).get("rejected")).isEmpty();
  }

  @Test
  void hourThatContainsMidnightSumsBothDays() {
    LocalDate today = LocalDate.now(ZONE);
    Instant midnight = today.atStartOfDay(ZONE).toInstant();
    Instant hour = midnight.truncatedTo(ChronoUnit.HOURS);
    sendEvents(
        List.of(
            new Click("a", "night", 1, "ana").at(hour.minusMillis(1)),
            new Click("a", "night", 2, "ana").at(hour),
            new Click("b", "night", 4, "bo").at(midnight.minusMillis(1)),
            new Click("a", "night", 8, "cy").at(midnight)));

    // A time without an offset is in the namespace's zone.
    for (Object time : List.of(hour, today, today + "T00:44:59", midnight.getEpochSecond())) {
      assertThat(FIXTURE.selectItemFields("boards/night?hour=" + time, "topic count"))
          .containsExactly("a 10", "b 4");
    }
    assertThat(
            FIXTURE.selectFields(
                "boards/night/topics/a?hours=2&hour=" + hour, "rank count users hour zone"))
        .isEqualTo("1 11 null " + hour + " UTC");
    assertThat(FIXTURE.selectFields("boards/night/topics/a?date=" + today, "count users"))
        .isEqualTo("8 1");
    assertThat(FIXTURE.selectFields("boards/night/summary?days=2&date=" + today, "count users"))
        .isEqualTo("15 3");
    assertThat(
            FIXTURE
                .getPipeline()
                .getClient()
                .get("/v1/boards/night/series?hours=2&hour=" + hour, "Accept", "text/csv")
                .body()
                .replace("\"", "")
                .lines())
        .endsWith(hour.minusSeconds(3600) + ",,1", hour + ",,14");
    assertThat(
            FIXTURE
                .getPipeline()
                .runCommand("top", "night", "--hours", "2", "--hour", hour.toString())
                .out())
        .contains(hour.minusSeconds(3600) + " to " + hour + ", UTC")
        .containsPattern("1 +11 +a");
  }

  @Test
  void expiredHoursAreListedAndOmitted() {
    Instant now = Instant.now();
    Instant recent = now.minus(Duration.ofHours(71));
    Instant old = now.minus(Duration.ofHours(73));
    sendEvents(
        List.of(new Click("recent", "aging", 1).at(recent), new Click("old", "aging", 1).at(old)));
    JsonNode page = FIXTURE.fetchJson("boards/aging?hours=3&hour=" + recent);
    assertThat(page.findValuesAsText("topic")).containsExactly("recent");
    assertThat(page.at("/expired/0").asText())
        .isEqualTo(old.truncatedTo(ChronoUnit.HOURS).toString());
    assertThat(FIXTURE.selectFields("boards/aging/summary?days=7", "count")).isEqualTo("2");
  }

  @Test
  void hourlyRankingIsStreamed() {
    try (Stream<String> stream =
        FIXTURE
            .getPipeline()
            .getClient()
            .openStream("/v1/boards/hashtags?hours=2", "Accept", "text/event-stream")
            .body()) {
      Iterator<String> pages = stream.filter(line -> line.startsWith("data:")).iterator();
      assertThat(pages.next()).contains("\"items\":[]");
      FIXTURE.sendAccepted("{type:'post',user:'ana',post:'p',content:'#Live'}");
      assertThat(pages.next()).contains("{\"rank\":1,\"topic\":\"live\",\"count\":1}");
    }
    assertThat(FIXTURE.selectItemFields("boards/hashtags?hours=2&around=LIVE", "topic"))
        .containsExactly("live");
  }

  @Test
  void aroundIsCenteredAtEveryDepthAndNextContinuesDownward() {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      events.add(
          new Click("t" + i % 200, "deep", 1 + i % 3)
              .at(Instant.parse("2020-01-0" + (1 + i / 150) + "T06:00:00Z")));
    }
    sendEvents(events);
    for (String route :
        List.of("boards/deep?date=2020-01-01", "boards/deep?date=2020-01-02&days=2")) {
      List<String> ranking = FIXTURE.selectItemFields(route + "&limit=1000", "rank topic count");
      int size = ranking.size();
      for (int index : new int[] {0, 1, 3, 77, size - 5, size - 4, size - 1}) {
        String around = route + "&limit=7&around=" + ranking.get(index).split(" ", -1)[1];
        int start = Math.max(0, Math.min(index - 3, size - 7));
        JsonNode page = FIXTURE.fetchJson(around);
        assertThat(ScenarioFixture.selectItemFields(page.get("items"), "rank topic count"))
            .isEqualTo(ranking.subList(start, start + 7));
        assertThat(page.get("next").isNull()).isEqualTo(start + 7 == size);
        if (start + 7 < size) {
          assertThat(
                  FIXTURE.selectItemFields(
                      around + "&cursor=" + page.get("next").asText(), "rank topic count"))
              .isEqualTo(ranking.subList(start + 7, Math.min(size, start + 14)));
        }
      }
      assertThat(FIXTURE.fetchStatusCode(route + "&around=unknown")).isEqualTo(404);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "b?hours=49, hours",
    "b?hour=noon, hour",
    "b?hour=999999999999999999, hour",
    "b?hours=2&days=2, hours",
    "b/series?hour=0&date=2020-01-01, hour",
    "b/summary?hours=1, hours",
    "b?around=t&page=2, page"
  })
  void invalidParameterIsNamed(String route, String parameter) {
    ApiResponse response = FIXTURE.getPipeline().getClient().get("/v1/boards/" + route);
    assertThat(response.status()).isEqualTo(400);
    assertThat(response.getProblemDetail()).startsWith('"' + parameter + '"');
  }

  @Test
  void usersAreEstimatedAndARetractedUserLeavesEveryCount() {
    Pipeline pipeline = FIXTURE.getPipeline();
    Instant time = Instant.parse("2021-01-01T06:00:00Z");
    for (int batch = 0; batch < 4; batch++) {
      int firstUser = 2000 * batch;
      sendEvents(
          IntStream.range(firstUser, firstUser + 4000)
              .mapToObj(
                  user ->
                      new Click(user % 2 == 0 ? "even" : "odd", "crowd", 1, "u" + user).at(time))
              .toList());
    }
    assertThat(FIXTURE.fetchJson("boards/crowd/summary?date=2021-01-01").get("users").asInt())
        .isCloseTo(10_000, within(200));
    assertThat(FIXTURE.fetchJson("boards/crowd/topics/odd?date=2021-01-01").get("users").asInt())
        .isCloseTo(5000, within(100));
    CommandResult verification = pipeline.runCommand("verify");
    assertThat(verification.exitCode()).as(verification.toString()).isZero();

    sendEvents(
        List.of(
            new Click("t", "private", 1, "bot").event(),
            new Click("t", "private", 2, "ana").event()));
    assertThat(pipeline.runCommand("export", "--user", "bot").out())
        .hasLineCount(1)
        .contains("\"board\":\"private\"");
    assertThat(pipeline.runCommand("retract", "--user", "bot", "--yes").exitCode()).isZero();
    assertThat(FIXTURE.selectFields("boards/private/topics/t?days=2", "count users"))
        .isEqualTo("2 1");
    assertThat(FIXTURE.selectFields("boards/private/topics/t?hours=2", "count")).isEqualTo("2");
  }
}
