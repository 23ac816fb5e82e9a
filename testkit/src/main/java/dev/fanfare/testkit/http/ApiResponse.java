package dev.fanfare.testkit.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * An HTTP response.
 *
 * @param status the status code, or {@link #NO_RESPONSE}
 * @param headers values by case-insensitive name; a repeated header is comma-separated
 * @param body the body decoded as UTF-8, or the I/O error if {@code status} is {@link #NO_RESPONSE}
 */
public record ApiResponse(int status, Map<String, String> headers, String body) {
  /** The status that {@link ApiClient#tryGet} and {@link ApiClient#tryPost} use for I/O errors. */
  public static final int NO_RESPONSE = 0;

  public ApiResponse {
    Map<String, String> caseInsensitive = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    caseInsensitive.putAll(headers);
    headers = Collections.unmodifiableMap(caseInsensitive);
  }

  /** Parses the body. Returns a missing node if the body is empty or there was no response. */
  public JsonNode parseJson() {
    return ApiClient.parseJson(status == NO_RESPONSE ? "" : body);
  }

  /** Returns the status and the {@code code} of a problem body, such as "404 not_found". */
  public String getStatusAndCode() {
    return status + " " + parseJson().path("code").asText();
  }

  /** Returns the {@code detail} of a problem body. */
  public String getProblemDetail() {
    return parseJson().path("detail").asText();
  }

  /** Returns true if the server is unreachable, overloaded or unavailable, or if it timed out. */
  public boolean isRetriable() {
    return status == NO_RESPONSE || status == 429 || status == 503 || status == 504;
  }
}
