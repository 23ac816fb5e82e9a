package dev.fanfare.cli.replay;

import static dev.fanfare.cli.replay.mapping.MappingOptions.requireDecodable;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.cli.replay.input.InputFile;
import dev.fanfare.cli.replay.reader.CellSeparator;
import dev.fanfare.cli.replay.reader.InputFormat;
import dev.fanfare.cli.replay.reader.NullMarkers;
import dev.fanfare.cli.replay.reader.ReaderOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that control how rows are read. An invalid value throws IllegalArgumentException. */
final class RowOptions {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description =
          "copy (PostgreSQL COPY text, mysql --batch), access-log (Apache, nginx), csv, jsonl or json. Default: one of the last three, by the first lines.")
  private @Nullable String format;

  @Option(
      names = "--rows",
      paramLabel = "PATH",
      description =
          "The array that contains the rows, in a JSON document or in each line. --map and --where can also name the enclosing object's keys.")
  private @Nullable String rowsPath;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "An unquoted cell that means no value, such as NULL. Repeatable. \\N needs no flag.")
  private List<String> nullMarkers = new ArrayList<>();

  @Option(
      names = "--columns",
      paramLabel = "A,B,C",
      description = "The names of all the columns, for a table with no header.")
  private @Nullable String columns;

  @Option(
      names = "--separator",
      paramLabel = "TEXT",
      description =
          "Between cells, such as ';', tab or space. Default: detected from the first lines.")
  private @Nullable String separator;

  @Option(names = "--skip", paramLabel = "N", description = "Drop the first N lines of each file.")
  private int skip;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252, GB18030 or UTF-16. Default: UTF-8.")
  private @Nullable String encoding;

  @Option(
      names = "--as-written",
      description =
          "Accept cells that look corrupted by a spreadsheet, such as 1.23457E+18 or #N/A, and read NULL and \\N as text.")
  private boolean asWritten;

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description =
          "The name that ids are made from, for rows that have none. Default: the file's name,"
              + " without directory, compression suffix and rotation suffix.")
  private @Nullable String source;

  InputFile toInputFile(String name) {
    if (source != null && source.isBlank()) {
      throw new IllegalArgumentException("--source needs a name");
    }
    return InputFile.of(name, source == null ? null : requireDecodable("--source", source));
  }

  ReaderOptions toReaderOptions() {
    List<String> names =
        columns == null
            ? List.of()
            : Arrays.stream(requireDecodable("--columns", columns).split(",", -1))
                .map(String::strip)
                .toList();
    return new ReaderOptions(
        format == null ? null : InputFormat.parse(format),
        names,
        separator == null ? null : CellSeparator.parse(separator),
        skip,
        rowsPath == null ? null : requireDecodable("--rows", rowsPath),
        new NullMarkers(nullMarkers, asWritten));
  }

  boolean isAsWritten() {
    return asWritten;
  }

  Charset getCharset() {
    try {
      return encoding == null ? UTF_8 : Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--encoding must be a name such as windows-1252, GB18030 or UTF-16, not " + encoding, e);
    }
  }
}
