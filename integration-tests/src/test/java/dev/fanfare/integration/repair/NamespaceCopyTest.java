package dev.fanfare.integration.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.events.Event;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Post;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.UserErase;
import dev.fanfare.events.Vote;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.processor.repair.NamespaceClients;
import dev.fanfare.processor.repair.NamespaceCopyOperation;
import dev.fanfare.processor.repair.RecomputationListener;
import dev.fanfare.store.status.StatusQuery;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.servers.SharedServers;
import dev.fanfare.testkit.workload.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NamespaceCopyTest {
  private static final long SEED = Long.getLong("seed", 5);
  private static final Settings SETTINGS = new Settings(Map.of(Setting.SHARDS, "2"));

  @Test
  void anInterruptedCopyOfACompactedNamespaceIsRepeatedWithOtherShards() {
    List<Event> events =
        Workload.generate(SEED, 300).stream()
            .filter(event -> !(event.action() instanceof UserErase))
            .toList();
    Namespace copy = SharedServers.newNamespace();
    try (Pipeline source = Pipeline.start(SETTINGS)) {
      ApiClient client = source.getClient();
      client.sendEvents(events.subList(0, 200));
      client.sendEvents(
          List.of(new Post("erased", "by-erased").event(), new UserErase("erased").event()));
      runSuccessfully(source, "compact");
      client.sendEvents(events.subList(200, events.size()));
      // More records than one progress report covers.
      client.sendEvents(Collections.nCopies(5000, new Vote("erased", "by-erased").event()));
      client.send("PUT", "/v1/cache/stale", "7");
      interruptCopy(source, copy);
      client.send("DELETE", "/v1/cache/stale", "");

      runSuccessfully(source, "namespace", "copy", copy.name(), "--shards", "3");

      assertThat(source.runCommand("namespace", "copy", copy.name()).err()).contains("exists");
    }
    try (Pipeline target = Pipeline.open(copy)) {
      ApiClient client = target.getClient();
      client.sendEvents(
          List.of(new Post("erased", "later").event(), new Post("other", "by-erased").event()));
      client.sync();
      new ApiVerifier(client)
          .verify(ReferenceModel.of(SETTINGS, events), 10)
          .assertNoMismatches("seed " + SEED);
      assertThat(client.get("/v1/posts/later").status()).isEqualTo(404);
      assertThat(client.get("/v1/posts/by-erased").status()).isEqualTo(404);
      assertThat(client.get("/v1/cache/stale").status()).isEqualTo(404);
    }
  }

  private static void interruptCopy(Pipeline source, Namespace copy) {
    RecomputationListener failingListener =
        new RecomputationListener() {
          private long lastDoneCount;

          @Override
          public void onProgress(StatusQuery.PipelineStatus status) {}

          @Override
          public void onStatusUnavailable() {}

          @Override
          public void onScanProgress(String step, long doneCount, long totalCount) {
            // The count restarts with the second scan, which writes the records.
            if (doneCount <= lastDoneCount) {
              throw new IllegalStateException("interrupted");
            }
            lastDoneCount = doneCount;
          }
        };
    NamespaceClients clients =
        new NamespaceClients(source.getLog(), source.getRedis(), source.getStore());
    assertThatThrownBy(
            () -> NamespaceCopyOperation.copyNamespace(clients, copy, Map.of(), failingListener))
        .hasMessage("interrupted");
  }

  private static void runSuccessfully(Pipeline pipeline, String... arguments) {
    CommandResult result = pipeline.runCommand(arguments);
    assertThat(result.exitCode()).as("%s", result).isZero();
  }
}
