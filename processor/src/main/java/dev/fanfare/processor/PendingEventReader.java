package dev.fanfare.processor;

import dev.fanfare.events.Event;
import dev.fanfare.events.Generation;
import dev.fanfare.events.LogRecordParser;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.read.TableScanner;
import dev.fanfare.store.schema.KeyFamily;
import java.util.function.Consumer;

/** Reads the events that wait for their post from the active generation. */
public final class PendingEventReader {
  /** A pending event, with the location at which it was first appended. */
  public record BufferedEvent(Event event, RecordOrigin origin) {}

  private PendingEventReader() {}

  /** Passes each pending event to {@code eventHandler}, in no order. */
  public static void forEachEvent(NamespaceStore store, Consumer<BufferedEvent> eventHandler) {
    Generation generation = store.fetchActiveGeneration().join();
    TableScanner scanner = new TableScanner(store.getConnection(), generation);
    for (int shard = 0; shard < generation.settings().getShardCount(); shard++) {
      for (String post :
          scanner.scanFields(shard, ProcessorSchema.PENDING_RANGES, KeyFamily.SHARD).keySet()) {
        for (PendingEventRecord pending :
            scanner.scanFields(shard, ProcessorSchema.PENDING_EVENTS, post).values()) {
          Event event =
              LogRecordParser.parseSingleEvent(
                  pending.value(), pending.format(), generation.settings().getZone());
          eventHandler.accept(new BufferedEvent(event, pending.origin()));
        }
      }
    }
  }
}
