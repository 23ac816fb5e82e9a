package dev.fanfare.gateway.ingest;

import dev.fanfare.events.CloudEventParser;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.EventType;
import dev.fanfare.events.Field;
import dev.fanfare.events.Post;
import dev.fanfare.events.RawEvent;
import dev.fanfare.events.Refusal;
import dev.fanfare.gateway.http.FormDecoder;
import dev.fanfare.query.http.PercentEncoding;
import dev.fanfare.query.http.ProblemException;
import dev.fanfare.store.status.RequestOutcomeReader;
import dev.fanfare.store.status.RequestOutcomeReader.RejectionDetail;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses the events of one request, forwards the valid ones, and accumulates the {@link
 * IngestResponse}.
 */
final class IngestRequest {
  /** Further rejections have only their index and code, which limits a response to about 5 MB. */
  private static final int MAX_DETAILED_REJECTIONS = 1000;

  private static final String OMITTED_DETAIL = "send this event alone for details";
  private static final int MAX_IGNORED_FIELDS = 100;
  private static final int MAX_IGNORED_FIELD_CHARS = 100;

  private final MultiMap headers;
  private final byte[] bytes;
  private final int length;
  private final ZoneId zone;
  private final boolean declaresCloudEvents;

  /** Null for a binary CloudEvent, whose body is its data. */
  private final @Nullable JsonFrameSplitter frames;

  private final List<RejectionDetail> rejections = new ArrayList<>();
  private final Map<Long, String> postIdsByIndex = new LinkedHashMap<>();
  private final Set<String> ignoredFields = new LinkedHashSet<>();
  private long acceptedCount;

  /**
   * Splits the body into frames, or throws {@link ProblemException} if the entire body is
   * malformed.
   */
  IngestRequest(MultiMap headers, byte[] bytes, int length, ZoneId zone) {
    this.headers = headers;
    this.bytes = bytes;
    this.length = length;
    this.zone = zone;
    declaresCloudEvents =
        FormDecoder.hasMediaType(headers.get(HttpHeaders.CONTENT_TYPE), "application/cloudevents");
    boolean binary = !declaresCloudEvents && CloudEventParser.isBinary(this::readAttribute);
    frames = binary ? null : new JsonFrameSplitter(bytes, length);
  }

  int getEventCount() {
    return frames == null ? 1 : frames.getFrameCount();
  }

  /**
   * Passes each valid event and its index to {@code sink}, which may reject it by throwing {@link
   * Refusal}.
   */
  void parseEvents(ObjLongConsumer<Event> sink) {
    for (int index = 0; index < getEventCount(); index++) {
      try {
        Event event = parseEvent(index);
        sink.accept(event, index);
        acceptedCount++;
        if (event.action() instanceof Post post) {
          postIdsByIndex.put((long) index, post.post());
        }
      } catch (Refusal refusal) {
        addRejection(index, refusal.code(), refusal.getMessage());
      }
    }
    if (acceptedCount == 0
        && (frames == null || !frames.isArray())
        && rejections.stream().allMatch(rejection -> rejection.code() == Code.MALFORMED)) {
      throw new ProblemException(400, Code.MALFORMED.toString(), rejections.get(0).message());
    }
  }

  private Event parseEvent(int index) {
    if (frames == null) {
      return toEvent(CloudEventParser.parseBinary(this::readAttribute, bytes, length));
    }
    int offset = frames.getFrameOffset(index);
    if (!declaresCloudEvents) {
      RawEvent draft = EventJson.read(bytes, offset, frames.getFrameLength(index));
      if (!draft.hasUnknownField(CloudEventParser.SPEC_VERSION)) {
        return toEvent(draft);
      }
    }
    return toEvent(CloudEventParser.parseStructured(bytes, offset, frames.getFrameLength(index)));
  }

  private Event toEvent(RawEvent draft) {
    if (!draft.has(Field.POST)
        && !draft.has(Field.ID)
        && EventType.POST.toString().equalsIgnoreCase(draft.get(Field.TYPE))) {
      draft.set(Field.POST, UUID.randomUUID().toString());
    }
    try {
      Event event = draft.toEvent(zone);
      draft.listIgnoredFields().forEach(this::addIgnoredField);
      return event;
    } catch (Refusal refusal) {
      // A misspelled field is often the cause, so report unknown fields. Known fields are omitted:
      // validation stopped before it read them.
      draft.listIgnoredFields().stream()
          .filter(fieldName -> Field.fromLabel(fieldName) == null)
          .forEach(this::addIgnoredField);
      throw refusal;
    }
  }

  private void addIgnoredField(String fieldName) {
    if (ignoredFields.size() < MAX_IGNORED_FIELDS) {
      ignoredFields.add(
          fieldName.length() > MAX_IGNORED_FIELD_CHARS
              ? fieldName.substring(0, MAX_IGNORED_FIELD_CHARS) + "..."
              : fieldName);
    }
  }

  private void addRejection(long index, Code code, String message) {
    rejections.add(
        new RejectionDetail(
            index, code, rejections.size() < MAX_DETAILED_REJECTIONS ? message : OMITTED_DETAIL));
  }

  long getAcceptedCount() {
    return acceptedCount;
  }

  /**
   * Adds the processors' rejections in {@code report}, and subtracts them from the accepted events.
   */
  void applyOutcomes(RequestOutcomeReader.RequestOutcomes report) {
    acceptedCount -= report.totals().countRejected();
    for (RejectionDetail rejection : report.rejections()) {
      addRejection(rejection.index(), rejection.code(), rejection.message());
      postIdsByIndex.remove(rejection.index());
    }
    rejections.sort(Comparator.comparingLong(RejectionDetail::index));
  }

  IngestResponse toResponse() {
    return new IngestResponse(
        acceptedCount,
        List.copyOf(rejections),
        List.copyOf(postIdsByIndex.values()),
        List.copyOf(ignoredFields));
  }

  /** Returns the CloudEvent attribute {@code name} from the headers, or null. */
  private @Nullable String readAttribute(String name) {
    String raw = headers.get("ce-" + name);
    // The HTTP binding requires percent-encoding, but the Java SDK sends % unescaped.
    return raw == null ? null : Objects.requireNonNullElse(PercentEncoding.decode(raw), raw);
  }
}
