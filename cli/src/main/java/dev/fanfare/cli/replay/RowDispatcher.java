package dev.fanfare.cli.replay;

import dev.fanfare.events.Event;
import dev.fanfare.events.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Passes mapped rows, in order, to the sink and the summary on a second thread, so that parsing
 * overlaps with serializing and sending. One thread calls its methods. The summary must not be used
 * elsewhere until {@link #awaitCompletion} returns.
 */
final class RowDispatcher implements AutoCloseable {
  private static final int MAX_PENDING_BATCHES = 8;

  /** A row that --where excluded has neither an event nor a rejection. */
  private record MappedRow(long index, @Nullable Event event, @Nullable Refusal rejection) {}

  private final EventSink sink;
  private final ReplaySummary summary;
  private final ExecutorService executor =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "replay-sender"));

  /** Each batch depends on the previous one, so no row is sent after a failure. */
  private final Deque<CompletableFuture<Void>> pendingBatches =
      new ArrayDeque<>(List.of(CompletableFuture.completedFuture(null)));

  private List<MappedRow> batch = new ArrayList<>();
  private boolean failureThrown;

  RowDispatcher(EventSink sink, ReplaySummary summary) {
    this.sink = sink;
    this.summary = summary;
  }

  /** Adds a row to the current batch. {@code event} is null if --where excluded the row. */
  void addMapped(long index, @Nullable Event event) {
    batch.add(new MappedRow(index, event, null));
  }

  void addRejected(long index, Refusal rejection) {
    batch.add(new MappedRow(index, null, rejection));
  }

  /**
   * Submits the current batch, blocking while too many are pending. Throws the exception of an
   * earlier batch that failed.
   */
  void submitBatch() {
    if (batch.isEmpty()) {
      return;
    }
    List<MappedRow> rows = batch;
    batch = new ArrayList<>(rows.size());
    pendingBatches.add(pendingBatches.getLast().thenRunAsync(() -> dispatchRows(rows), executor));
    while (pendingBatches.size() > MAX_PENDING_BATCHES
        || (pendingBatches.size() > 1 && pendingBatches.getFirst().isDone())) {
      awaitBatch(pendingBatches.removeFirst());
    }
  }

  /** Submits the current batch and waits until every row has been passed on. */
  void awaitCompletion() {
    submitBatch();
    awaitBatch(pendingBatches.getLast());
  }

  private void awaitBatch(CompletableFuture<Void> pendingBatch) {
    try {
      pendingBatch.join();
    } catch (CompletionException e) {
      failureThrown = true;
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void dispatchRows(List<MappedRow> rows) {
    for (MappedRow row : rows) {
      Refusal rejection = row.rejection();
      Event event = row.event();
      if (event != null) {
        try {
          sink.accept(event, row.index());
          summary.recordAccepted(event);
        } catch (Refusal e) {
          rejection = e;
        }
      } else if (rejection == null) {
        summary.recordFiltered();
      }
      if (rejection != null) {
        summary.recordRejected(row.index(), rejection.code(), rejection.getMessage());
      }
    }
    sink.publishBuffered();
  }

  /** Passes on the remaining rows, which were read before any read error, and stops the thread. */
  @Override
  public void close() {
    try {
      if (!failureThrown) {
        awaitCompletion();
      }
    } finally {
      executor.shutdown();
    }
  }
}
