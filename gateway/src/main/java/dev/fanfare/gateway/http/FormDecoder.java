package dev.fanfare.gateway.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.query.http.PercentEncoding;
import dev.fanfare.query.http.ProblemException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Extracts a body from the form encoding of {@code curl -F} or {@code curl --data-urlencode}. */
public final class FormDecoder {
  private static final Pattern BOUNDARY =
      Pattern.compile("boundary=\"?([^\";]{1,70})", Pattern.CASE_INSENSITIVE);

  private FormDecoder() {}

  static boolean isMultipart(@Nullable String contentType) {
    return hasMediaType(contentType, "multipart/form-data");
  }

  public static boolean hasMediaType(@Nullable String contentType, String mediaType) {
    return contentType != null
        && contentType.regionMatches(true, 0, mediaType, 0, mediaType.length());
  }

  static void decodeForm(@Nullable String contentType, RequestBody body) {
    if (contentType != null && isMultipart(contentType)) {
      body.replaceContent(extractSinglePart(contentType, body));
    } else if (hasMediaType(contentType, "application/x-www-form-urlencoded")
        && body.getLength() > 0
        && body.getArray()[0] == '%') {
      // `curl -d` sends this content type with unencoded JSON, which never starts with %.
      String text = PercentEncoding.decode(decodeLatin1(body).replace('+', ' '));
      if (text == null) {
        throw new ProblemException(400, "malformed", "the body is not percent-encoded UTF-8");
      }
      body.replaceContent(text.getBytes(UTF_8));
    }
  }

  private static byte[] extractSinglePart(String contentType, RequestBody body) {
    Matcher boundary = BOUNDARY.matcher(contentType);
    if (boundary.find()) {
      String form = decodeLatin1(body);
      String delimiter = "\r\n--" + boundary.group(1);
      int blankLine = form.indexOf("\r\n\r\n");
      int end = blankLine < 0 ? -1 : form.indexOf(delimiter, blankLine + 4);
      if (end >= 0 && form.startsWith("--", end + delimiter.length())) {
        return Arrays.copyOfRange(body.getArray(), blankLine + 4, end);
      }
    }
    throw new ProblemException(400, "malformed", "a multipart form must have exactly one part");
  }

  private static String decodeLatin1(RequestBody body) {
    return new String(body.getArray(), 0, body.getLength(), ISO_8859_1);
  }
}
