package dev.fanfare.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Strict percent-decoding. The decoders of the JDK, Netty and Vert.x replace invalid UTF-8 with
 * U+FFFD and read unescaped UTF-8 as Latin-1; either would silently query a different name.
 */
public final class PercentEncoding {
  private PercentEncoding() {}

  /**
   * Decodes {@code raw}, or returns null if it is not percent-encoded UTF-8.
   *
   * @param raw part of a request line or header, with one char per byte received
   */
  public static @Nullable String decode(String raw) {
    if (isUnescapedAscii(raw)) {
      return raw;
    }
    ByteBuffer bytes = ByteBuffer.allocate(raw.length());
    try {
      for (int i = 0; i < raw.length(); ) {
        boolean escape = raw.charAt(i) == '%';
        bytes.put((byte) (escape ? HexFormat.fromHexDigits(raw, i + 1, i + 3) : raw.charAt(i)));
        i += escape ? 3 : 1;
      }
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException e) {
      return null;
    }
  }

  private static boolean isUnescapedAscii(String raw) {
    for (int i = 0; i < raw.length(); i++) {
      if (raw.charAt(i) == '%' || raw.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }
}
