package dev.fanfare.cli.replay.reader;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.fanfare.cli.replay.row.JsonRowParser;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Presents successive lines to one Jackson parser, because creating a parser costs a third as much
 * as parsing a short line. The input ends at the end of each line, so a truncated value never
 * consumes the next line.
 */
final class JsonLineParser {
  private final CurrentLineReader input = new CurrentLineReader();
  private final Writer discardedText = Writer.nullWriter();
  private @Nullable JsonParser parser;

  /** Returns a parser that is at the first token of {@code line}. */
  JsonParser startLine(String line) throws IOException {
    input.line = line;
    input.offset = 0;
    if (parser == null) {
      parser = JsonRowParser.MAPPER.createParser(input);
    }
    parser.nextToken();
    return parser;
  }

  /** Returns the text of the line that follows the parsed value. */
  String finishLine() throws IOException {
    JsonParser lineParser = Objects.requireNonNull(parser);
    int bufferedCount = lineParser.releaseBuffered(discardedText);
    // After a scalar, the parser may have reached the end of its input.
    if (!lineParser.hasToken(JsonToken.END_OBJECT)) {
      discardParser();
    }
    return input.line.substring(input.offset - Math.max(bufferedCount, 0));
  }

  /** Makes the next line use a new parser. Must be called after a syntax error. */
  void discardParser() throws IOException {
    if (parser != null) {
      parser.close();
    }
    parser = null;
  }

  private static final class CurrentLineReader extends Reader {
    private String line = "";
    private int offset;

    @Override
    public int read(char[] destination, int destinationOffset, int length) {
      int count = Math.min(length, line.length() - offset);
      line.getChars(offset, offset + count, destination, destinationOffset);
      offset += count;
      return count == 0 ? -1 : count;
    }

    @Override
    public void close() {}
  }
}
