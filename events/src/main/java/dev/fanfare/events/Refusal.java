package dev.fanfare.events;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.regex.Pattern;

/** Thrown when an event is rejected. The message names the field and the cause. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED_CHARS = 80;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");

  private final Code code;
  private final String message;

  public Refusal(Code code, String message) {
    // No stack trace: invalid input can cause millions of rejections.
    super(null, null, false, false);
    this.code = code;
    this.message = UNPRINTABLE.matcher(message).replaceAll("\uFFFD");
  }

  /** Creates an INVALID_FIELD rejection with a message such as {@code "user" is empty}. */
  static Refusal ofInvalidField(Field field, String cause) {
    return new Refusal(Code.INVALID_FIELD, "\"" + field + "\" " + cause);
  }

  /** Truncates, JSON-escapes and quotes untrusted {@code text} for use in an error message. */
  public static String quote(String text) {
    String truncated =
        text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
    return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(truncated)) + "\"";
  }

  public Code code() {
    return code;
  }

  /** Returns a single line without control characters, which is safe in a log or a terminal. */
  @Override
  public String getMessage() {
    return message;
  }
}
