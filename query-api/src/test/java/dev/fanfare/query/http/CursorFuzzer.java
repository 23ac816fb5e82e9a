package dev.fanfare.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.FieldValidator;
import dev.fanfare.store.read.ScoredMember;
import java.util.Arrays;
import java.util.Base64;

/**
 * A target for scripts/fuzz. Decoding any input either succeeds or throws {@link ProblemException},
 * and a cursor for any valid name survives an encode-decode round trip.
 */
public final class CursorFuzzer {
  private static final String LIST_ID = "/v1/posts";

  private CursorFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    tryDecode(text);
    tryDecode(Base64.getUrlEncoder().withoutPadding().encodeToString(input));
    if (FieldValidator.findNameError(text) == null) {
      long hash = Arrays.hashCode(input);

      assertRoundTrip(new PageCursor(new ScoredMember(hash * hash * hash, text), (int) hash));
      assertRoundTrip(new PageCursor(new ScoredMember(hash << 32, text), (int) hash));
    }
  }

  private static void tryDecode(String text) {
    try {
      PageCursor.decode(text, LIST_ID);
    } catch (ProblemException expected) {
      // Most inputs are invalid cursors. Any other exception would be an HTTP 500.
    }
  }

  private static void assertRoundTrip(PageCursor cursor) {
    PageCursor decoded = PageCursor.decode(cursor.encode(LIST_ID), LIST_ID);
    if (!decoded.equals(cursor)) {
      throw new AssertionError("expected " + cursor + " after a round trip, but got " + decoded);
    }
  }
}
