package dev.fanfare.integration.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.events.Follow;
import dev.fanfare.events.LotteryDraw;
import dev.fanfare.events.LotteryEnter;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.Vote;
import dev.fanfare.gateway.Gateway;
import dev.fanfare.gateway.GatewayOptions;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.log.EventLog;
import dev.fanfare.processor.Processor;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RetractTest {
  private static final long SEED = Long.getLong("seed", 3);
  private static final Settings SETTINGS = new Settings(Map.of(Setting.SHARDS, "2"));

  private final Pipeline pipeline = Pipeline.start(SETTINGS);
  private final ApiClient client = pipeline.getClient();

  @AfterEach
  void closePipeline() {
    pipeline.close();
  }

  private String runSuccessfully(String... arguments) {
    CommandResult result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isZero();
    return result.out();
  }

  @Test
  void retractedWinnerIsNullUntilTheUndo() {
    client.sendEvents(
        List.of(
            new LotteryEnter("prize", "spammer").event(),
            new LotteryDraw("prize", 1, null, false).withId("first"),
            new Vote("spammer", "missing").event()));
    JsonNode published = client.getJson("/v1/lotteries/prize");
    assertThat(runSuccessfully("pending", "list")).contains("missing", "1 of 1 pending");
    assertThat(runSuccessfully("retract", "--pending"))
        .contains("1 event matches", "Nothing was changed");
    assertThat(pipeline.runCommand("retract").exitCode()).isEqualTo(2);

    assertThat(runSuccessfully("retract", "--user", "spammer", "--yes"))
        .contains("2 events match", "undo 2");
    JsonNode draw = client.getJson("/v1/lotteries/prize").at("/draws/0");
    assertThat(draw.get("winners").toString()).isEqualTo("[null]");
    assertThat(draw.get("entrants").asInt()).isEqualTo(1);
    assertThat(runSuccessfully("retract", "list")).contains("--user spammer");

    runSuccessfully("retract", "undo", "2");
    assertThat(client.getJson("/v1/lotteries/prize")).isEqualTo(published);
  }

  @Test
  void exportOmitsAUserWhoseErasureIsPending() {
    client.sendEvents(
        List.of(
            new PostDelete("by-ann").event(),
            new Post("ann", "by-ann").event(),
            new Post("bob", "by-bob").event(),
            new PostDelete("never-posted").event(),
            new Follow("bob", "ann").event(),
            new UserErase("ann").event()));
    assertThat(runSuccessfully("export"))
        .hasLineCount(2)
        .contains("by-bob", "never-posted")
        .doesNotContain("ann");
    assertThat(runSuccessfully("export", "--user", "ann")).isEmpty();
  }

  @Test
  void namespaceIsExportedByUserAndDeletedOnlyWithConfirmation() {
    client.sendEvents(
        List.of(
            new PostDelete("own").event(),
            new Post("ann", "own").event(),
            new Post("bob", "other").event(),
            new PostDelete("other").event(),
            new Vote("ann", "missing").event()));
    assertThat(runSuccessfully("export", "--user", "ann"))
        .hasLineCount(3)
        .contains("post.delete")
        .doesNotContain("other");

    assertThat(pipeline.runCommand("namespace", "delete").exitCode()).isEqualTo(2);
    assertThat(pipeline.runCommand("namespace", "delete", "--yes").err())
        .contains("running processors");
    assertThat(runSuccessfully("namespace", "list").lines())
        .contains(pipeline.getNamespace().name());
    pipeline.stopProcessor();
    runSuccessfully("namespace", "delete", "--yes");
    assertThat(pipeline.runCommand("namespace", "delete").out())
        .contains("0 records in 0 topics, and 0 Redis keys");
  }

  @Test
  void copyWithMoreShardsHasTheSameResponsesAndFilters() throws InterruptedException {
    List<Event> events = Workload.generate(SEED, 300);
    client.sendEvents(events);
    client.sendEvents(List.of(new Count("retracted", 1).event()));
    runSuccessfully("retract", "--where", "counter=retracted", "--yes");
    client.send("PUT", "/v1/cache/kept", "7");
    Namespace copy = SharedServers.newNamespace();
    runSuccessfully("namespace", "copy", copy.name(), "--shards", "3");
    assertThat(pipeline.runCommand("namespace", "copy", copy.name()).err()).contains("exists");

    try (EventLog log = EventLog.open(pipeline.getLog().getKafkaAccess(), copy);
        NamespaceStore store = new NamespaceStore(pipeline.getRedis(), copy);
        Processor unused = Processor.start(log, store, Processor.Options.DEFAULT);
        Gateway gateway =
            Gateway.start(GatewayOptions.loopback(0), pipeline.getRedis(), copy, log)) {
      ApiClient copyClient = ApiClient.of(gateway.port());
      await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> copyClient.getJson("/v1/status"));
      copyClient.sync();
      new ApiVerifier(copyClient)
          .verify(ReferenceModel.of(SETTINGS, events), 10)
          .assertNoMismatches("seed " + SEED);
      assertThat(log.ensureNamespace(Map.of()).active().settings().getShardCount()).isEqualTo(3);
      assertThat(copyClient.get("/v1/cache/kept").status()).isEqualTo(200);
      copyClient.sendEvents(List.of(new Count("retracted", 5).event()));
      assertThat(copyClient.getJson("/v1/counters/retracted").get("value").asLong()).isEqualTo(5);
    }
  }
}
