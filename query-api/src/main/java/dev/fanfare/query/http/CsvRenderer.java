package dev.fanfare.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.fanfare.events.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/**
 * Renders a list's items as CSV, escaped so that a spreadsheet never evaluates a cell as a formula.
 */
public final class CsvRenderer {
  /** Without it, Excel decodes UTF-8 with the system's legacy code page. */
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  /**
   * The characters that start a formula, and their full-width forms, which some locales also
   * accept.
   */
  private static final Pattern FORMULA_PREFIX =
      Pattern.compile("[\t\r\n]|[\\s\\p{Z}]*+[-=+@\uFF0D\uFF1D\uFF0B\uFF20]");

  private CsvRenderer() {}

  public static ResponseBody render(ResponseBody json) {
    StringWriter text = new StringWriter().append(BYTE_ORDER_MARK);
    try (CsvWriter csv = CsvWriter.builder().quoteStrategy(QuoteStrategies.ALWAYS).build(text)) {
      csv.writeRecord(json.columns());
      for (JsonNode item : Json.read(json.content(), JsonNode.class).path("items")) {
        csv.writeRecord(
            json.columns().stream().map(column -> renderCell(item.path(column))).toList());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ResponseBody.of(text.toString().getBytes(UTF_8), json.columns(), json.next());
  }

  private static String renderCell(JsonNode value) {
    if (value.isTextual()) {
      return FORMULA_PREFIX.matcher(value.asText()).lookingAt()
          ? "'" + value.asText()
          : value.asText();
    }
    return value.isNull() || value.isMissingNode() ? "" : value.toString();
  }
}
