package dev.fanfare.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.replay.input.DecompressingInputStream;
import dev.fanfare.cli.replay.input.InputFile;
import dev.fanfare.cli.replay.input.LineReader;
import dev.fanfare.cli.replay.mapping.MappingRule;
import dev.fanfare.cli.replay.mapping.RowMapper;
import dev.fanfare.cli.replay.reader.InputFormat;
import dev.fanfare.cli.replay.reader.NullMarkers;
import dev.fanfare.cli.replay.reader.ReaderOptions;
import dev.fanfare.cli.replay.reader.RowReader;
import dev.fanfare.cli.replay.reader.RowReaderFactory;
import dev.fanfare.cli.replay.row.ColumnTracker;
import dev.fanfare.cli.replay.row.Row;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Unusable;
import dev.fanfare.producer.EventSerializer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;

/**
 * Fuzz target: in every format, any input yields events that the processors accept, rejected rows,
 * or an error message about the file. The first byte selects the flags, and {@code ~} is a line
 * feed, so that a seed fits on one line.
 */
public final class RowsFuzzer {
  private static final MappingRule RULE =
      new MappingRule(
          List.of("title=items.0.sku"),
          List.of("type=post", "user=ana", "time=now"),
          List.of(),
          null,
          null);
  private static final NullMarkers NULL_MARKERS = new NullMarkers(List.of(), false);
  private static final List<ReaderOptions> OPTIONS =
      List.of(
          new ReaderOptions(null, List.of(), null, 0, null, NULL_MARKERS),
          new ReaderOptions(null, List.of("user", "items", "time"), null, 0, null, NULL_MARKERS),
          new ReaderOptions(null, List.of(), null, 0, "data.rows", NULL_MARKERS),
          new ReaderOptions(InputFormat.COPY, List.of(), null, 0, null, NULL_MARKERS),
          new ReaderOptions(InputFormat.ACCESS_LOG, List.of(), null, 0, null, NULL_MARKERS));
  private static final MappingRule ACCESS_LOG_RULE =
      new MappingRule(
          List.of("topic=path", "board=agent"), List.of("type=click"), List.of(), null, null);

  private RowsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length == 0) {
      return;
    }
    ReaderOptions options = OPTIONS.get(Math.floorMod(input[0] - '0', OPTIONS.size()));
    byte[] content = Arrays.copyOfRange(input, 1, input.length);
    for (int i = 0; i < content.length; i++) {
      content[i] = content[i] == '~' ? (byte) '\n' : content[i];
    }
    RowMapper mapper =
        new RowMapper(
            options.format() == InputFormat.ACCESS_LOG ? ACCESS_LOG_RULE : RULE,
            ZoneOffset.UTC,
            false);
    Path file = Files.write(Files.createTempFile("fanfare-fuzz", null), content);
    try (DecompressingInputStream stream =
            DecompressingInputStream.open(InputFile.of(file.toString(), "fuzz"), bytes -> {});
        LineReader lineReader = new LineReader("fuzz", stream, UTF_8, () -> {})) {
      RowReader reader =
          RowReaderFactory.openReader(
              lineReader, false, options, new ColumnTracker(mapper.getColumnRegistry()));
      for (Row row = reader.readRow(); row != null; row = reader.readRow()) {
        checkRow(mapper, row, reader.isSpreadsheetFormat());
      }
    } catch (IOException | Unusable expected) {
      // The file is corrupt, or has another encoding.
    } catch (IllegalArgumentException e) {
      // A usage error starts with the file name.
      if (!String.valueOf(e.getMessage()).startsWith("fuzz ")) {
        throw e;
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void checkRow(RowMapper mapper, Row row, boolean isSpreadsheetFormat) {
    byte[] json;
    try {
      json =
          EventSerializer.serializeEvent(
              mapper.mapRow(row, isSpreadsheetFormat, (action, sourceTexts, time) -> "id"));
    } catch (Refusal expected) {
      return;
    }
    var unused = EventJson.read(json).toEvent(ZoneOffset.UTC);
  }
}
