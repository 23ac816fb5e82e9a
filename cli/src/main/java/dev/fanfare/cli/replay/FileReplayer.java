package dev.fanfare.cli.replay;

import dev.fanfare.cli.replay.input.DecompressingInputStream;
import dev.fanfare.cli.replay.input.InputFile;
import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.mapping.HashCounter;
import dev.fanfare.cli.replay.mapping.RowIdGenerator;
import dev.fanfare.cli.replay.mapping.RowMapper;
import dev.fanfare.cli.replay.reader.ReaderOptions;
import dev.fanfare.cli.replay.reader.RowReader;
import dev.fanfare.cli.replay.reader.RowReaderFactory;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Reads the input files in order, maps each row to an event and passes it to an {@link EventSink}.
 */
final class FileReplayer {
  private static final int ROWS_PER_PROGRESS_UPDATE = 1024;

  /** A read returns at most 8 KiB, so this bounds a batch of a file's rows in bytes. */
  private static final int READS_PER_BATCH = 16;

  private final List<InputFile> inputs;
  private final Charset charset;
  private final ReaderOptions readerOptions;
  private final RowMapper rowMapper;
  private final HashCounter hashCounter = new HashCounter();
  private long rowCount;
  private long readCount;

  private interface RowReaderCallback {
    void read(RowReader rowReader, ColumnTracker columnTracker) throws IOException;
  }

  FileReplayer(
      List<InputFile> inputs, Charset charset, ReaderOptions readerOptions, RowMapper rowMapper) {
    this.inputs = inputs;
    this.charset = charset;
    this.readerOptions = readerOptions;
    this.rowMapper = rowMapper;
  }

  /**
   * Verifies that every file has the required columns, before any row is sent. A JSON file is read
   * until every required key has appeared, usually in its first row. Pipes are skipped, because
   * they can be read only once.
   */
  void validateInputs() {
    for (InputFile input : inputs) {
      if (!input.isPipe()) {
        checkExpansion(input);
        readInput(
            input,
            bytes -> {},
            () -> {},
            (rowReader, columnTracker) -> {
              while (!columnTracker.hasRequiredColumns() && rowReader.readRow() != null) {
                // readRow records the row's keys in columnTracker.
              }
              columnTracker.checkRequiredColumns(input.name());
            });
      }
    }
  }

  void replayInputs(EventSink sink, ReplaySummary summary, ProgressReporter progress) {
    Map<String, Integer> copyCounts = new HashMap<>();
    try (RowDispatcher dispatcher = new RowDispatcher(sink, summary)) {
      for (int i = 0; i < inputs.size(); i++) {
        int fileIndex = i;
        InputFile input = inputs.get(fileIndex);
        int copyIndex = copyCounts.merge(input.identity(), 1, Integer::sum) - 1;
        RowIdGenerator idGenerator = new RowIdGenerator(input.source(), copyIndex, hashCounter);
        Runnable beforeRead =
            () -> {
              if (input.isPipe() || ++readCount % READS_PER_BATCH == 0) {
                dispatcher.submitBatch();
              }
            };
        readInput(
            input,
            progress::addBytes,
            beforeRead,
            (rowReader, columnTracker) -> {
              mapRows(rowReader, fileIndex, idGenerator, dispatcher, progress);
              dispatcher.awaitCompletion();
              summary.recordFileEnd(
                  rowReader.getSkippedLineCount(), columnTracker.listUnusedColumns());
              columnTracker.checkRequiredColumns(input.name());
            });
      }
    }
  }

  private void mapRows(
      RowReader rowReader,
      int fileIndex,
      RowIdGenerator idGenerator,
      RowDispatcher dispatcher,
      ProgressReporter progress)
      throws IOException {
    for (Row row = rowReader.readRow(); row != null; row = rowReader.readRow()) {
      long index = row.getPosition().toIndex(fileIndex);
      try {
        dispatcher.addMapped(
            index, rowMapper.mapRow(row, rowReader.isSpreadsheetFormat(), idGenerator));
      } catch (Refusal rejection) {
        dispatcher.addRejected(index, rejection);
      }
      if (++rowCount % ROWS_PER_PROGRESS_UPDATE == 0) {
        // Short rows, and those of a --rows array, are numerous between two reads.
        dispatcher.submitBatch();
        progress.reportReading(rowCount);
      }
    }
  }

  private static void checkExpansion(InputFile input) {
    try (DecompressingInputStream content = DecompressingInputStream.open(input, bytes -> {})) {
      content.checkExpansion();
    } catch (IOException e) {
      throw createReadException(input, e);
    }
  }

  private void readInput(
      InputFile input, LongConsumer progress, Runnable beforeRead, RowReaderCallback callback) {
    try (DecompressingInputStream content = DecompressingInputStream.open(input, progress);
        LineReader lineReader = new LineReader(input.name(), content, charset, beforeRead)) {
      ColumnTracker columnTracker = new ColumnTracker(rowMapper.getColumnRegistry());
      callback.read(
          RowReaderFactory.openReader(lineReader, input.isPipe(), readerOptions, columnTracker),
          columnTracker);
      lineReader.checkNotTruncated();
    } catch (IOException e) {
      throw createReadException(input, e);
    }
  }

  private static Unusable createReadException(InputFile input, IOException e) {
    // Some decompressors throw an EOFException that has no message.
    String cause = e instanceof EOFException ? "its compressed data ends early" : e.getMessage();
    return new Unusable("cannot read " + input.name() + ": " + cause, e);
  }
}
