package dev.fanfare.features.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.IDNA;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Encodes a post's URL as the value of a {@code Location} header. */
public final class RedirectLocation {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /** Captures a host that has a non-ASCII character and could be within the length limit of DNS. */
  private static final Pattern INTERNATIONAL_HOST =
      Pattern.compile(
          "(?i)https?://(?:[^/?#\\\\]*@)?+(?=[^/?#\\\\:]*[^\\p{ASCII}])([^/?#\\\\:]{1,255}+)(?![^/?#\\\\:])");

  /**
   * The mapping of browsers. java.net.IDN maps ß to ss, which names a different domain. The STD3
   * rules reject a character that maps to URL syntax, as ℀ does to a/c.
   */
  private static final IDNA UTS46 =
      IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.USE_STD3_RULES);

  private RedirectLocation() {}

  /**
   * Returns {@code url} with a valid host in Punycode, and with the other bytes that are unsafe in
   * a header percent-encoded. Existing escapes are unchanged.
   */
  public static String encodeUrl(String url) {
    StringBuilder encoded = new StringBuilder();
    for (byte b : encodeHost(url).getBytes(UTF_8)) {
      if (b > ' ' && b < 0x7F && b != '"' && b != '<' && b != '>') {
        encoded.append((char) b);
      } else {
        encoded.append('%').append(HEX.toHexDigits(b));
      }
    }
    return encoded.toString();
  }

  private static String encodeHost(String url) {
    Matcher host = INTERNATIONAL_HOST.matcher(url);
    if (!host.lookingAt()) {
      return url;
    }
    IDNA.Info info = new IDNA.Info();
    StringBuilder asciiHost = UTS46.nameToASCII(host.group(1), new StringBuilder(), info);
    return info.hasErrors()
        ? url
        : url.substring(0, host.start(1)) + asciiHost + url.substring(host.end(1));
  }
}
