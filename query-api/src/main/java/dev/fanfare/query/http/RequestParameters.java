package dev.fanfare.query.http;

import dev.fanfare.events.FieldValidator;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TimestampParser;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The path and query parameters of one request, validated on access. An invalid one throws a {@link
 * ProblemException} that names it. An empty query parameter, as a form sends for a blank field, is
 * absent.
 *
 * <p>Access checks and routes both read parameters only through this class, so they see the same
 * values. Vert.x's accessors ignore letter case and accept invalid UTF-8.
 */
public final class RequestParameters {
  private static final Pattern SECONDS_PATTERN = Pattern.compile("\\d{1,12}(\\.\\d{1,18})?");

  private final String routePattern;
  private final String path;
  private final Map<String, List<String>> query;
  private final Set<String> usedParameters = new LinkedHashSet<>();

  /**
   * Parses the query. Call this in a route's handler: path parameters are those of the current
   * route.
   */
  public RequestParameters(RoutingContext ctx) {
    routePattern = ctx.currentRoute().getPath();
    path = ctx.request().path();
    query = parseQuery(ctx.request().query());
  }

  /**
   * Makes every route added so far match the raw path. By default Vert.x first resolves dot
   * segments, even encoded ones, but {@code ..} is a valid name.
   */
  public static void disablePathNormalization(Router router) {
    router.getRoutes().forEach(route -> route.useNormalizedPath(false));
  }

  /** Returns the path segment that matches {@code :parameter}, validated as a name. */
  public String getPathName(String parameter) {
    int parameterIndex = (routePattern + "/").indexOf("/:" + parameter + "/");
    if (parameterIndex < 0) {
      throw new IllegalStateException(routePattern + " has no parameter " + parameter);
    }
    int start = 0;
    for (int i = 0; i <= parameterIndex; i++) {
      if (routePattern.charAt(i) == '/') {
        start = path.indexOf('/', start) + 1;
      }
    }
    int end = path.indexOf('/', start);
    return validateName(
        parameter,
        decodeParameter(parameter, path.substring(start, end < 0 ? path.length() : end)));
  }

  /** Returns whether {@code parameter} has a value. This does not count as using it. */
  public boolean has(String parameter) {
    return !query.getOrDefault(parameter, List.of()).isEmpty();
  }

  /**
   * Throws a 400 if the query has a parameter that no getter has read and that is not among {@code
   * declaredParameters}. Names that start with an underscore, such as cache busters, are exempt.
   */
  public void rejectUnused(String... declaredParameters) {
    Collections.addAll(usedParameters, declaredParameters);
    for (String parameter : query.keySet()) {
      if (!usedParameters.contains(parameter) && !parameter.startsWith("_")) {
        throw new ProblemException(
            400,
            "invalid_parameter",
            "%s is not a parameter of this request, which takes %s"
                .formatted(
                    Refusal.quote(parameter),
                    usedParameters.isEmpty() ? "none" : String.join(", ", usedParameters)));
      }
    }
  }

  private List<String> readValues(String parameter) {
    usedParameters.add(parameter);
    return query.getOrDefault(parameter, List.of());
  }

  /** Returns an unvalidated query parameter, such as a cursor, or null if it is absent. */
  public @Nullable String getText(String parameter) {
    List<String> values = readValues(parameter);
    if (values.size() > 1) {
      throw ProblemException.invalidParameter(parameter, "occurs more than once");
    }
    return values.isEmpty() ? null : values.get(0);
  }

  /**
   * Returns a query parameter validated as a name, such as a user or a group, or null if it is
   * absent.
   */
  public @Nullable String getName(String parameter) {
    String text = getText(parameter);
    return text == null ? null : validateName(parameter, text);
  }

  /** Returns the names in a query parameter that may occur up to {@code max} times, in order. */
  public List<String> getNames(String parameter, int max) {
    List<String> values = readValues(parameter);
    if (values.size() > max) {
      throw ProblemException.invalidParameter(parameter, "may occur at most " + max + " times");
    }
    return values.stream().map(value -> validateName(parameter, value)).toList();
  }

  public int getInt(String parameter, int defaultValue, int min, int max) {
    String text = getText(parameter);
    try {
      int number = text == null ? defaultValue : Integer.parseInt(text);
      if (text == null || (number >= min && number <= max)) {
        return number;
      }
    } catch (NumberFormatException notInteger) {
      // Rejected below, like an integer out of range.
    }
    throw createInvalidValueProblem(parameter, "an integer from " + min + " to " + max);
  }

  /**
   * Parses a non-negative decimal number of seconds, rounded up to a millisecond. Returns null if
   * it is absent.
   */
  public @Nullable Duration getDuration(String parameter, Duration max) {
    String text = getText(parameter);
    if (text == null) {
      return null;
    }
    if (SECONDS_PATTERN.matcher(text).matches()) {
      long millis = new BigDecimal(text).movePointRight(3).setScale(0, RoundingMode.UP).longValue();
      if (millis <= max.toMillis()) {
        return Duration.ofMillis(millis);
      }
    }
    throw createInvalidValueProblem(parameter, "a number of seconds up to " + max.toSeconds());
  }

  public Duration getDuration(String parameter, Duration defaultValue, Duration max) {
    Duration provided = getDuration(parameter, max);
    return provided == null ? defaultValue : provided;
  }

  public boolean getBoolean(String parameter) {
    String text = getText(parameter);
    return switch (text == null ? "false" : text.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw createInvalidValueProblem(parameter, "true or false");
    };
  }

  /** Returns the enum constant that the parameter names, ignoring case, or {@code defaultValue}. */
  public <E extends Enum<E>> E getEnum(String parameter, E defaultValue) {
    String text = getText(parameter);
    if (text == null) {
      return defaultValue;
    }
    E[] choices = defaultValue.getDeclaringClass().getEnumConstants();
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw createInvalidValueProblem(
        parameter, "one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT));
  }

  public @Nullable LocalDate getDate(String parameter) {
    String text = getText(parameter);
    if (text == null) {
      return null;
    }

    LocalDate date = TimestampParser.parseDateOrNull(text);
    if (date == null) {
      throw createInvalidValueProblem(parameter, "a date such as 2019-10-22");
    }

    return date;
  }

  /**
   * Validates a time in any form of an event's {@code time}, or returns null if it is absent. The
   * argument of the returned function is the zone in which a time without an offset is interpreted.
   */
  public @Nullable Function<ZoneId, Instant> getTime(String parameter) {
    String text = getText(parameter);
    if (text == null) {
      return null;
    }
    Function<ZoneId, Instant> time =
        zone -> {
          try {
            return TimestampParser.parseInRange(text, zone);
          } catch (Refusal invalid) {
            throw createInvalidValueProblem(
                parameter, "a time such as 2024-05-01T09:30:00Z or 1714555800 (write + as %2B)");
          }
        };
    var unused = time.apply(ZoneOffset.UTC);
    return time;
  }

  private ProblemException createInvalidValueProblem(String parameter, String expected) {
    String provided = Refusal.quote(String.valueOf(getText(parameter)));
    return ProblemException.invalidParameter(
        parameter, "must be " + expected + ", not " + provided);
  }

  /** Returns the non-empty values of each parameter, in order. */
  private static Map<String, List<String>> parseQuery(@Nullable String raw) {
    if (raw == null) {
      return Map.of();
    }
    Map<String, List<String>> query = new LinkedHashMap<>();
    for (String pair : raw.replace('+', ' ').split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      if (!nameAndValue[0].isEmpty()) {
        String parameter = decodeParameter("query", nameAndValue[0]);
        List<String> values = query.computeIfAbsent(parameter, unused -> new ArrayList<>(1));
        if (nameAndValue.length == 2 && !nameAndValue[1].isEmpty()) {
          values.add(decodeParameter(parameter, nameAndValue[1]));
        }
      }
    }
    return query;
  }

  private static String decodeParameter(String parameter, String raw) {
    String text = PercentEncoding.decode(raw);
    if (text == null) {
      throw ProblemException.invalidParameter(
          parameter, "is not percent-encoded UTF-8 (write % itself as %25): " + Refusal.quote(raw));
    }
    return text;
  }

  private static String validateName(String parameter, String name) {
    String validationError = FieldValidator.findNameError(name);
    if (validationError != null) {
      throw ProblemException.invalidParameter(parameter, validationError);
    }
    return name;
  }
}
