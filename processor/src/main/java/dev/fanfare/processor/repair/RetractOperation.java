package dev.fanfare.processor.repair;

import dev.fanfare.events.Action;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Json;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.InputScanner;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.log.Removals;
import dev.fanfare.log.RetractionConditions;
import dev.fanfare.log.RetractionFilter;
import dev.fanfare.log.ScannedRecord;
import dev.fanfare.processor.PendingEventReader;
import dev.fanfare.store.OutcomeTotals;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Adds and removes retraction filters. Each change is a rebuild whose manifest has the new filters.
 */
public final class RetractOperation {
  private static final int MAX_EXAMPLES = 5;

  /** Keeps the manifest below Kafka's default record size limit. */
  private static final int MAX_FILTER_BYTES = 512 * 1024;

  /** A filter that is not stored yet, with its matches by type and the first few of them. */
  public record RetractionPreview(
      RetractionFilter filter, Map<EventType, Long> countsByType, List<ScannedRecord> examples) {}

  private final NamespaceClients clients;
  private final RecomputationListener progressListener;

  public RetractOperation(NamespaceClients clients, RecomputationListener progressListener) {
    this.clients = clients;
    this.progressListener = progressListener;
  }

  /**
   * Counts the logged events that meet {@code requested} and are not yet retracted.
   *
   * @param pendingOnly whether to match only events that wait for their post
   */
  public RetractionPreview previewRetraction(RetractionConditions requested, boolean pendingOnly) {
    Manifest manifest = clients.log().fetchManifest();
    Map<Topic, long[]> endOffsets =
        clients.log().listEndOffsets(manifest.active(), Topic.INPUTS).join();
    RetractionConditions conditions = pendingOnly ? restrictToPending(requested) : requested;
    Map<EventType, Long> countsByType = new EnumMap<>(EventType.class);
    List<ScannedRecord> examples = new ArrayList<>();
    LongSummaryStatistics arrivals = new LongSummaryStatistics();
    new InputScanner(
            clients.log(),
            manifest,
            (done, total) -> progressListener.onScanProgress("Searching", done, total))
        .scanRecords(
            endOffsets,
            record -> {
              RecordOrigin origin = record.getOrigin();
              // A forwarded or redriven copy is the same event as its original.
              Event event =
                  origin.equals(record.location())
                      ? record.parseEvent(manifest.active().settings().getZone())
                      : null;
              if (event != null
                  && conditions.matchesEvent(event, origin.arrivalMillis())
                  && !manifest.removals().isRetracted(event, origin)) {
                countsByType.merge(event.action().type(), 1L, Long::sum);
                arrivals.accept(origin.arrivalMillis());
                if (examples.size() < MAX_EXAMPLES) {
                  examples.add(record);
                }
              }
            });
    // The revision of the manifest that will add the filter is unique in the namespace.
    String id = Integer.toString(manifest.revision() + 1);
    return new RetractionPreview(
        new RetractionFilter(
            id,
            System.currentTimeMillis(),
            conditions,
            RetractionFilter.toEndOffsets(endOffsets),
            arrivals.getMax(),
            arrivals.getCount()),
        countsByType,
        examples);
  }

  private RetractionConditions restrictToPending(RetractionConditions conditions) {
    clients.awaitProcessors();
    Map<String, Set<EventType>> typesByPost = new TreeMap<>();
    PendingEventReader.forEachEvent(
        clients.store(),
        pending -> {
          Action action = pending.event().action();
          if (conditions.matchesEvent(pending.event(), pending.origin().arrivalMillis())) {
            typesByPost.computeIfAbsent(action.key(), post -> new TreeSet<>()).add(action.type());
          }
        });
    return conditions.withPendingEvents(typesByPost);
  }

  /** Stores {@code filter} and switches readers to a generation without its events. */
  public OutcomeTotals addFilter(RetractionFilter filter, boolean acceptLoss, RepairLock lock)
      throws InterruptedException {
    Manifest current = clients.log().fetchManifest();
    List<RetractionFilter> filters = new ArrayList<>(current.removals().filters());
    filters.add(filter);
    int filterBytes = Json.write(filters).length;
    if (filterBytes > MAX_FILTER_BYTES) {
      throw new Unusable(
          "the filters would take %d bytes, and the limit is %d; narrow --pending with --arrived-until"
              .formatted(filterBytes, MAX_FILTER_BYTES));
    }
    return rebuildWithFilters(current, filters, acceptLoss, lock);
  }

  /** Removes the filter {@code id} and switches readers to a generation with its events. */
  public OutcomeTotals removeFilter(String id, boolean acceptLoss, RepairLock lock)
      throws InterruptedException {
    Manifest current = clients.log().fetchManifest();
    List<RetractionFilter> filters = new ArrayList<>(current.removals().filters());
    if (!filters.removeIf(filter -> filter.id().equals(id))) {
      throw new IllegalArgumentException(
          "no filter has the id "
              + Refusal.quote(id)
              + "; see `fanfare retract list`. A compaction makes retractions final");
    }
    return rebuildWithFilters(current, filters, acceptLoss, lock);
  }

  private OutcomeTotals rebuildWithFilters(
      Manifest current, List<RetractionFilter> filters, boolean acceptLoss, RepairLock lock)
      throws InterruptedException {
    if (!acceptLoss) {
      clients.checkLogIsComplete(current);
      // A view that is being refilled lacks draws that were already published.
      clients.awaitProcessors();
    }
    RebuildOperation.checkViewBinding(clients, current);
    Removals removals = DrawArchiver.storePublishedDraws(clients, current).withFilters(filters);
    return RebuildOperation.rebuildView(
        clients,
        current,
        Map.of(),
        acceptLoss,
        next -> next.withRemovals(removals),
        lock,
        progressListener);
  }
}
