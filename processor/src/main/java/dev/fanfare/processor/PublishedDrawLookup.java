package dev.fanfare.processor;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Topic;
import dev.fanfare.features.DrawResultReader;
import dev.fanfare.features.api.PublishedDraw;
import dev.fanfare.log.DrawRecord;
import dev.fanfare.log.DrawTopic;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.log.Manifest;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.read.TableScanner;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the result that readers have seen for a draw, for one shard of a generation that omits
 * events.
 *
 * <p>The previous generation publishes draws until it is retired. Until then, a draw that is not in
 * the draws topic waits for that generation's result, which is stored before it is used.
 */
public final class PublishedDrawLookup {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  private final DrawTopic drawTopic;
  private final NamespaceStore store;
  private final Manifest manifest;
  private final int shard;

  /**
   * By lottery and id. Loaded once, because only the owner of a shard adds draws that it has not
   * computed.
   */
  private @Nullable Map<List<String>, DrawRecord> storedDraws;

  PublishedDrawLookup(KafkaAccess access, NamespaceStore store, Manifest manifest, int shard) {
    drawTopic = new DrawTopic(access, store.getNamespace());
    this.store = store;
    this.manifest = manifest;
    this.shard = shard;
  }

  /** Returns the stored form of {@code draw}. */
  public static DrawRecord toRecord(DrawResultReader.CompleteDraw draw, Manifest manifest) {
    return new DrawRecord(
        draw.lottery(),
        draw.id(),
        draw.seed(),
        draw.entrants(),
        DrawRecord.hashWinners(manifest.secret(), draw.winners()));
  }

  /**
   * Returns null if no generation has published the draw.
   *
   * @param nextOffset the offset after the draw's record
   */
  @Nullable PublishedDraw findDraw(String lottery, String id, long nextOffset) {
    Map<List<String>, DrawRecord> draws = loadStoredDraws();
    DrawRecord draw = draws.get(List.of(lottery, id));
    if (draw == null) {
      draw =
          awaitPreviousGeneration(lottery, id, nextOffset)
              .map(found -> toRecord(found, manifest))
              .orElse(null);
      if (draw == null) {
        return null;
      }
      drawTopic.appendDraws(List.of(draw));
      draws.put(List.of(lottery, id), draw);
    }
    return toPublishedDraw(draw, manifest);
  }

  static PublishedDraw toPublishedDraw(DrawRecord draw, Manifest manifest) {
    return new PublishedDraw(
        draw.seed(),
        draw.entrants(),
        draw.countWinners(),
        draw.createWinnerIndexer(manifest.secret()));
  }

  private Map<List<String>, DrawRecord> loadStoredDraws() {
    if (storedDraws == null) {
      Map<List<String>, DrawRecord> draws = new HashMap<>();
      drawTopic.readDraws(
          draw -> {
            if (manifest.active().settings().computeShard(draw.lottery()) == shard) {
              draws.putIfAbsent(List.of(draw.lottery(), draw.id()), draw);
            }
          });
      storedDraws = draws;
    }
    return storedDraws;
  }

  private Optional<DrawResultReader.CompleteDraw> awaitPreviousGeneration(
      String lottery, String id, long nextOffset) {
    while (true) {
      Generation previous =
          store
              .fetchPublishedGeneration()
              .join()
              .map(NamespaceStore.ActiveGeneration::generation)
              .orElse(null);
      if (previous == null || !previous.id().equals(manifest.removals().drawSourceId())) {
        return Optional.empty();
      }
      ShardKeys keys = new ShardKeys(previous, shard);
      ShardMetadata metadata = ShardMetadata.fetch(store.getConnection(), keys).join();
      if (metadata.checkpoint().getOffset(Topic.LOTTERIES) >= nextOffset
          || metadata.haltReason() != null
          || ShardMetadata.isRetired(store.getConnection(), keys).join()) {
        return new DrawResultReader(new TableScanner(store.getConnection(), previous))
            .findDraw(lottery, id);
      }
      try {
        Thread.sleep(POLL_INTERVAL.toMillis());
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }
}
