package dev.fanfare.query.http;

import dev.fanfare.events.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.MIMEHeader;
import io.vertx.ext.web.RoutingContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The media types of read responses. */
public enum ResponseFormat {
  JSON("application/json", "application/json"),
  CSV("text/csv", "text/csv; charset=utf-8"),
  EVENT_STREAM("text/event-stream", "text/event-stream");

  private final String mediaType;
  public final String contentType;

  ResponseFormat(String mediaType, String contentType) {
    this.mediaType = mediaType;
    this.contentType = contentType;
  }

  /**
   * Returns the format that the Accept header prefers (RFC 9110, section 12.5.1), or throws a 406.
   * A wildcard never selects an event stream.
   *
   * @param supportedFormats starts with {@link #JSON}
   */
  public static ResponseFormat negotiate(
      RoutingContext ctx, List<ResponseFormat> supportedFormats) {
    String accept = ctx.request().getHeader(HttpHeaders.ACCEPT);
    if (accept == null
        || accept.isBlank()
        || accept.equals("*/*")
        || accept.equals(JSON.mediaType)) {
      return JSON;
    }
    List<MIMEHeader> ranges = ctx.parsedHeaders().accept();
    return supportedFormats.stream()
        .flatMap(format -> format.findMostSpecificMatch(ranges).stream())
        .filter(match -> match.weight() > 0)
        .max(
            Comparator.comparingDouble(MediaRangeMatch::weight)
                .thenComparingInt(MediaRangeMatch::specificity)
                .thenComparingInt(match -> -match.rangeIndex()))
        .map(MediaRangeMatch::format)
        .orElseThrow(() -> createNotAcceptableProblem(accept, supportedFormats));
  }

  /** Throws a 406 unless the Accept header allows JSON. */
  public static void requireJsonAccepted(RoutingContext ctx) {
    negotiate(ctx, List.of(JSON));
  }

  private record MediaRangeMatch(
      ResponseFormat format, float weight, int specificity, int rangeIndex) {}

  private Optional<MediaRangeMatch> findMostSpecificMatch(List<MIMEHeader> ranges) {
    List<String> patterns =
        this == EVENT_STREAM
            ? List.of(mediaType)
            : List.of(mediaType, mediaType.substring(0, mediaType.indexOf('/')) + "/*", "*/*");
    for (int patternIndex = 0; patternIndex < patterns.size(); patternIndex++) {
      for (int rangeIndex = 0; rangeIndex < ranges.size(); rangeIndex++) {
        MIMEHeader range = ranges.get(rangeIndex);
        if (patterns.get(patternIndex).equalsIgnoreCase(range.value().strip())) {
          return Optional.of(new MediaRangeMatch(this, range.weight(), -patternIndex, rangeIndex));
        }
      }
    }
    return Optional.empty();
  }

  private static ProblemException createNotAcceptableProblem(
      String accept, List<ResponseFormat> supportedFormats) {
    return new ProblemException(
        406,
        "not_acceptable",
        "the Accept header %s allows none of this route's media types: %s"
            .formatted(
                Refusal.quote(accept),
                supportedFormats.stream()
                    .map(format -> format.mediaType)
                    .collect(Collectors.joining(", "))));
  }
}
