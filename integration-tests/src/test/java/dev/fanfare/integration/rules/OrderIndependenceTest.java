package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.integration.Pipeline;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.workload.EventShuffler;
import dev.fanfare.testkit.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Property test: responses match the reference model for any order, duplication and batching of the
 * same events. For a longer search use {@code -Dseeds=100}; {@code -Dseed=N} sets the first seed.
 */
class OrderIndependenceTest {
  private static final int EVENT_COUNT = 2_000;
  private static final int MAX_BATCH_SIZE = 400;

  static LongStream seeds() {
    long first = Long.getLong("seed", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyResponseMatchesReferenceModel(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Settings settings = generateSettings(seed, random);
    String context = "seed " + seed + " with " + settings;
    List<Event> events = Workload.generate(seed, EVENT_COUNT);
    List<Event> reordered = EventShuffler.shuffle(events, 0.3, random);
    int half = reordered.size() / 2;

    try (Pipeline pipeline = Pipeline.start(settings)) {
      ApiClient client = pipeline.getClient();
      ApiVerifier verifier = new ApiVerifier(client);
      ReferenceModel firstHalfModel = new ReferenceModel(settings);
      for (List<Event> batch :
          EventShuffler.splitIntoBatches(reordered.subList(0, half), MAX_BATCH_SIZE, random)) {
        assertThat(collectRejections(client, batch))
            .as(context)
            .isEqualTo(collectRejections(firstHalfModel, batch));
      }
      // This also fills the read caches, which the second half must invalidate.
      verifier.verify(firstHalfModel, 10).assertNoMismatches("first half of " + context);

      if (seed % 2 == 0) {
        pipeline.startProcessor();
      }
      List<Event> secondHalf = reordered.subList(half, reordered.size());
      for (List<Event> batch : EventShuffler.splitIntoBatches(secondHalf, MAX_BATCH_SIZE, random)) {
        client.postJson("/v1/events", ApiClient.toJsonLines(batch));
      }
      client.sync();
      verifier.verify(ReferenceModel.of(settings, events)).assertNoMismatches(context);
    }
  }

  /**
   * Generates settings with a timeline size and push threshold small enough to be crossed
   * frequently.
   */
  private static Settings generateSettings(long seed, SplittableRandom random) {
    return new Settings(
        Map.of(
            Setting.ZONE,
            Workload.ZONE.getId(),
            Setting.SHARDS,
            Long.toString(seed % 5 == 0 ? 1 : random.nextInt(2, 5)),
            Setting.VOTING_DAYS,
            seed % 4 == 0 ? "0" : "7",
            Setting.VOTE_POINTS,
            seed % 3 == 0 ? "1" : "400",
            Setting.SCORE_FORMULA,
            seed % 3 == 2 ? "log" : "linear",
            Setting.TIMELINE_SIZE,
            Integer.toString(random.nextInt(1, 8)),
            Setting.PUSH_FOLLOWERS,
            Integer.toString(random.nextInt(0, 7))));
  }

  /**
   * Sends {@code batch} and returns its rejections except voting_closed, because a vote that is
   * processed before its post is reported as accepted.
   */
  private static List<String> collectRejections(ApiClient client, List<Event> batch) {
    JsonNode receipt =
        client.post("/v1/events?wait=true", ApiClient.toJsonLines(batch)).parseJson();
    return ScenarioFixture.selectItemFields(receipt.required("rejected"), "index code").stream()
        .filter(rejection -> !rejection.endsWith(Code.VOTING_CLOSED.toString()))
        .toList();
  }

  private static List<String> collectRejections(ReferenceModel model, List<Event> batch) {
    List<String> rejections = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      Code code = model.apply(batch.get(i)).orElse(null);
      if (code != null && code != Code.VOTING_CLOSED) {
        rejections.add(i + " " + code);
      }
    }
    return rejections;
  }
}
