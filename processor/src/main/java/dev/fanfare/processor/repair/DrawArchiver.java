package dev.fanfare.processor.repair;

import dev.fanfare.events.Generation;
import dev.fanfare.features.DrawResultReader;
import dev.fanfare.log.DrawRecord;
import dev.fanfare.log.DrawTopic;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.Removals;
import dev.fanfare.processor.PublishedDrawLookup;
import dev.fanfare.store.read.TableScanner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Stores the published draws in Kafka, so that removing their entrants does not change them. */
public final class DrawArchiver {
  private DrawArchiver() {}

  /**
   * Stores the draws that readers see now, and returns the removals of the manifest that follows
   * {@code current}.
   */
  public static Removals storePublishedDraws(NamespaceClients clients, Manifest current) {
    Generation published = clients.store().fetchActiveGeneration().join();
    DrawTopic drawTopic = clients.log().ensureDrawTopic();
    Set<List<String>> storedKeys = new HashSet<>();
    drawTopic.readDraws(draw -> storedKeys.add(List.of(draw.lottery(), draw.id())));
    List<DrawRecord> newDraws = new ArrayList<>();
    new DrawResultReader(new TableScanner(clients.store().getConnection(), published))
        .forEachDraw(
            draw -> {
              if (!storedKeys.contains(List.of(draw.lottery(), draw.id()))) {
                newDraws.add(PublishedDrawLookup.toRecord(draw, current));
              }
            });
    drawTopic.appendDraws(newDraws);
    return new Removals(current.removals().filters(), published.id());
  }
}
