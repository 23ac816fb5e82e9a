package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Code;
import dev.fanfare.events.Event;
import dev.fanfare.events.LogRecordParser;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.api.Rule;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.log.CloudEventHeaders;
import dev.fanfare.log.ConvertedEvent;
import dev.fanfare.log.CorrelationHeader;
import dev.fanfare.log.LogFormatResolver;
import dev.fanfare.log.Manifest;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.log.SegmentRoller;
import java.time.Instant;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Decodes records into events, effects or rejections. It reads no shard state, so a batch is
 * decoded before its state is prefetched.
 */
final class RecordDecoder {
  private final FeatureRegistry registry;
  private final Settings settings;
  private final LogRecordParser recordParser = new LogRecordParser();
  private final LogFormatResolver formatResolver;
  private final IdHasher idHasher;
  private final Manifest manifest;
  private final ErasedUsers erasedUsers;

  RecordDecoder(FeatureRegistry registry, Manifest manifest, ErasedUsers erasedUsers) {
    this.manifest = manifest;
    this.erasedUsers = erasedUsers;
    this.registry = registry;
    settings = manifest.active().settings();
    formatResolver = new LogFormatResolver(manifest);
    idHasher = new IdHasher(manifest.getIdSecret());
  }

  void decodeRecord(InputRecord input) {
    if (!input.isKafkaRecord()) {
      return;
    }
    if (input.topic == Topic.RELAY) {
      decodeEffect(input);
      return;
    }
    Headers headers = input.headers;
    if (headers != null) {
      input.relayOrigin = RecordOrigin.fromHeaders(headers, RecordOrigin.FROM_HEADER);
      input.correlation = CorrelationHeader.fromHeaders(headers);
      input.firstOrigin = RecordOrigin.fromHeaders(headers, RecordOrigin.REDRIVE_HEADER);
      input.redriven = input.firstOrigin != null;
      input.removal = resolveRemoval(input, headers);
      if (input.removal == Removal.CLOCK) {
        return;
      }
    }
    input.resolveFormat(formatResolver);
    if (headers != null) {
      input.value = CloudEventHeaders.inlineHeaders(headers, input.value, input.format);
      decodeConversion(input, headers);
      if (input.refusal != null) {
        return;
      }
    }
    decodeEvent(input);
    if (!erasedUsers.isEmpty()
        && input.removal == null
        && input.decoded != null
        && erasedUsers.findErasedHash(input.decoded.event().action()) != null) {
      input.removal = Removal.ERASED;
    }
  }

  private @Nullable Removal resolveRemoval(InputRecord input, Headers headers) {
    if (SegmentRoller.isBarrier(headers, input.value)) {
      return Removal.CLOCK;
    }
    return isInternalRecord(input) ? Removal.fromHeaders(headers) : null;
  }

  private boolean isInternalRecord(InputRecord input) {
    return manifest.compacted() != null
        && manifest.isInternalRange(
            input.topic, input.getLocation().partition(), input.nextOffset - 1);
  }

  private void decodeConversion(InputRecord input, Headers headers) {
    ConvertedEvent converted = isInternalRecord(input) ? ConvertedEvent.fromHeaders(headers) : null;
    if (converted != null) {
      input.converted = converted;
      input.firstOrigin = converted.resolveOrigin(input.getLocation());
      ConvertedEvent.StoredRejection rejection = converted.rejection();
      if (rejection != null) {
        input.refusal = new Refusal(rejection.code(), rejection.message());
      }
    }
  }

  void decodeEvent(InputRecord input) {
    try {
      Event parsed = recordParser.parseEvent(input.value, input.format, settings.getZone());
      Instant time = parsed.time();
      long firstAppendTimeMillis =
          input.firstOrigin != null
              ? input.firstOrigin.arrivalMillis()
              : input.getAppendTimeMillis();
      long timeMillis = time == null ? firstAppendTimeMillis : time.toEpochMilli();
      Action action = parsed.action();
      TimestampedEvent<Action> event =
          new TimestampedEvent<>(
              action,
              parsed.id(),
              timeMillis,
              time != null,
              input.streamTimeMillis,
              input.arrivalMillis);
      Rule<Action> rule = registry.getRule(action);
      // The id of a converted event is already in the dedup log.
      String dedupId = input.converted != null ? null : rule.getDedupId(event);
      long idHash = dedupId == null ? 0 : idHasher.hashId(action, dedupId);
      input.decoded =
          new InputRecord.DecodedEvent(
              parsed,
              event,
              rule,
              idHash,
              settings.computeShard(action.key()),
              action.type().getTopic());
    } catch (Refusal refusal) {
      input.refusal = refusal;
    }
  }

  long computePendingHash(InputRecord.DecodedEvent decoded) {
    return idHasher.hashPendingEvent(decoded.idHash(), decoded.event());
  }

  private void decodeEffect(InputRecord input) {
    var type = input.envelope == null ? null : registry.findEffectType(input.envelope.tag());
    if (type == null) {
      input.refusal = new Refusal(Code.MALFORMED, "only processors may write to the relay topic");
    } else {
      input.effect = type.codec().decode(input.value);
    }
  }
}
