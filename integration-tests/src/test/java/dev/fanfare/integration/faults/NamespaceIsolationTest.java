package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Event;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.workload.Workload;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamespaceIsolationTest {
  @Test
  void namespacesOnSharedServersAreIsolated() {
    Settings secondSettings =
        Deployment.SETTINGS.withOverrides(Map.of(Setting.SHARDS, "3", Setting.VOTE_POINTS, "7"));
    List<Event> firstEvents = Workload.generate(1, 1000);
    List<Event> secondEvents = Workload.generate(2, 1000);
    try (Pipeline first = Pipeline.start(Deployment.SETTINGS);
        Pipeline second = Pipeline.start(secondSettings)) {
      assertThat(first.getClient().post("/v1/events", ApiClient.toJsonLines(firstEvents)).status())
          .isEqualTo(202);
      assertThat(
              second.getClient().post("/v1/events", ApiClient.toJsonLines(secondEvents)).status())
          .isEqualTo(202);
      assertThat(first.getClient().post("/v1/serials/a", null).body()).contains("\"first\":1,");
      assertThat(second.getClient().post("/v1/serials/a", null).body()).contains("\"first\":1,");

      // A rebuild deletes keys by pattern, so it is the operation most likely to affect another
      // namespace.
      CommandResult rebuild = first.runCommand("rebuild");
      assertThat(rebuild.exitCode()).as(rebuild.toString()).isZero();

      assertMatchesModel(first.getClient(), ReferenceModel.of(Deployment.SETTINGS, firstEvents));
      assertMatchesModel(second.getClient(), ReferenceModel.of(secondSettings, secondEvents));
    }
  }

  private static void assertMatchesModel(ApiClient client, ReferenceModel model) {
    client.sync();
    new ApiVerifier(client).verify(model, 10).assertNoMismatches("seeds 1 and 2");
  }
}
