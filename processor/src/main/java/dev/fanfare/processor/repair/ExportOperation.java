package dev.fanfare.processor.repair;

import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Refusal;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.ErasedUsers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Exports the accepted events, which it determines by recomputing a temporary generation. */
public final class ExportOperation {
  /** Receives the exported events. Shards call it concurrently, each partition in offset order. */
  public interface ExportListener {
    /** Receives one accepted event as JSON, with its time and seed filled in. */
    void onEvent(byte[] json);

    /** Reports an accepted event that is invalid once its time is filled in. */
    void onOmitted(RecordOrigin origin, Refusal rejection);
  }

  private ExportOperation() {}

  /**
   * Passes each accepted event in the log to {@code exportListener} exactly once; if {@code user}
   * is not null, only that user's. Erased users are omitted, also before a compaction.
   */
  public static void exportEvents(
      NamespaceClients clients,
      @Nullable String user,
      ExportListener exportListener,
      RecomputationListener progressListener)
      throws InterruptedException {
    try (RepairLock unused =
        RepairLock.acquire(clients.store(), "export", RepairLock.LockMode.READ)) {
      ExportSelector selector = new ExportSelector(user, ErasedUsers.fetchPending(clients.log()));
      try (GenerationBuilder builder =
          GenerationBuilder.start(
              clients,
              Map.of(),
              false,
              new AcceptedEventForwarder(exportListener, selector),
              progressListener)) {
        builder.awaitCatchUp();
      }
      selector.flushDeferredExports();
    }
  }

  private static final class AcceptedEventForwarder extends GenerationBuilder.NoDeadLetterListener {
    private final ExportListener exportListener;

    /** The last exported offset of each partition. A restarted shard reprocesses records. */
    private final Map<String, Long> lastExportedOffsets = new ConcurrentHashMap<>();

    private final ExportSelector selector;

    AcceptedEventForwarder(ExportListener exportListener, ExportSelector selector) {
      this.selector = selector;
      this.exportListener = exportListener;
    }

    @Override
    public void onAccepted(RecordOrigin origin, Supplier<Event> event) {
      String partition = origin.formatSourcePartition();
      if (origin.offset() <= lastExportedOffsets.getOrDefault(partition, -1L)) {
        return;
      }
      lastExportedOffsets.put(partition, origin.offset());
      Event accepted = event.get();
      selector.selectEvent(accepted, () -> writeEvent(origin, accepted));
    }

    private void writeEvent(RecordOrigin origin, Event event) {
      try {
        exportListener.onEvent(EventJson.write(event));
      } catch (Refusal rejection) {
        exportListener.onOmitted(origin, rejection);
      }
    }
  }
}
