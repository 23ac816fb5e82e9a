package dev.fanfare.integration.rules;

import static java.util.Comparator.comparing;
import static org.apache.commons.codec.digest.DigestUtils.sha256Hex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.store.HeapBudget;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LotteryScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  /** By {@code printf 's1\nana' | sha256sum} and so on, the order is ana, cy, bo, ed, di. */
  @Test
  void drawSelectsLowestHashesAndExcludesPreviousWinners() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
                "{type:'lottery.enter', lottery:'l', user:'%s'}", "bo", "cy", "di", "ed", "bo")
            + """
            {type:'lottery.draw', lottery:'l', id:'first', seed:'s1', winners:2}
            {type:'lottery.enter', lottery:'l', user:'ana'}
            {type:'lottery.draw', lottery:'l', id:'first', seed:'s1', winners:2}
            {type:'lottery.draw', lottery:'l', id:'again', seed:'s1', winners:2, repeat:true}
            {type:'lottery.draw', lottery:'l', id:'rest', seed:'s1', winners:9}
            """);
    assertThat(fixture.selectFields("lotteries/l", "entrants draws/0/entrants")).isEqualTo("5 4");
    assertThat(
            ScenarioFixture.selectItemFields(
                fixture.fetchJson("lotteries/l").get("draws"), "id winners"))
        .containsExactly("first ['cy','bo']", "again ['ana','cy']", "rest ['ed','di']");
    assertThat(fixture.selectItemFields("lotteries/l/entrants", "user"))
        .containsExactly("ana", "bo", "cy", "di", "ed");
  }

  @Test
  void generatedSeedIsPublishedAndReproducesDraw() {
    List<String> users = IntStream.range(0, 50).mapToObj(i -> "user" + i).toList();
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
                "{type:'lottery.enter', lottery:'picked', user:'%s'}", users.toArray())
            + ScenarioFixture.formatEach("{type:'lottery.draw', lottery:'picked', id:%s}", 1, 2));
    String seed = fixture.selectFields("lotteries/picked", "draws/0/seed");
    assertThat(fixture.selectFields("lotteries/picked", "draws/0/winners/0"))
        .isEqualTo(Collections.min(users, comparing(user -> sha256Hex(seed + "\n" + user))));
    assertThat(fixture.selectFields("lotteries/picked", "draws/1/seed")).isNotEqualTo(seed);
  }

  @Test
  void lotteryAboveMemoryLimitIsReadThroughPagedRoutes() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
                "{type:'lottery.enter', lottery:'large', user:'u%s'}",
                IntStream.range(0, 600).boxed().toArray())
            + ScenarioFixture.formatEach(
                "{type:'lottery.draw', lottery:'large', id:'d%s', winners:600, repeat:true}",
                IntStream.range(0, 8).boxed().toArray()));
    List<String> expectedWinners =
        fixture
            .fetchJson("lotteries/large")
            .at("/draws/3/winners")
            .valueStream()
            .map(JsonNode::asText)
            .toList();
    Pipeline pipeline = fixture.getPipeline();
    try (Gateway gateway =
        Gateway.start(
            GatewayOptions.loopback(0),
            pipeline.getRedis(),
            pipeline.getNamespace(),
            null,
            new HeapBudget(4 << 20))) {
      ApiClient client = ApiClient.of(gateway.port());
      ApiResponse tooLarge = client.get("/v1/lotteries/large");
      assertThat(tooLarge.getStatusAndCode()).isEqualTo("400 invalid_parameter");
      assertThat(tooLarge.getProblemDetail())
          .contains("/v1/lotteries/{lottery}/draws ", "/draws/{draw}/winners");
      assertThat(
              ScenarioFixture.selectItemFields(
                  client.getJson("/v1/lotteries/large/draws?limit=3&page=2").get("items"),
                  "id winner_count"))
          .containsExactly("d4 600", "d3 600", "d2 600");
      List<String> winners = new ArrayList<>();
      for (String cursor = ""; cursor != null; ) {
        JsonNode page =
            client.getJson("/v1/lotteries/large/draws/d3/winners?limit=170&cursor=" + cursor);
        for (JsonNode item : page.get("items")) {
          winners.add(item.get("user").asText());
          assertThat(item.get("rank").asInt()).isEqualTo(winners.size());
        }
        cursor = page.get("next").textValue();
      }
      assertThat(winners).hasSize(600).isEqualTo(expectedWinners);
      assertThat(client.getJson("/v1/lotteries/large/draws/d3/winners?page=99").get("items"))
          .isEmpty();
      assertThat(client.get("/v1/lotteries/large/draws/d9/winners").status()).isEqualTo(404);
      assertThat(client.get("/v1/lotteries/unknown/draws").status()).isEqualTo(404);
    }
  }
}
