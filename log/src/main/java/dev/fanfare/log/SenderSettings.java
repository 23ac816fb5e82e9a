package dev.fanfare.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfare.events.Generation;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Setting;
import dev.fanfare.events.Settings;
import dev.fanfare.events.StoredFormat;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * The record of the settings topic that senders read. Its JSON is a format 1 manifest with no
 * secret and no real generation, because 0.1's producer rejects any other shape. {@link
 * #FORMAT_HEADER} distinguishes it from the manifests that 0.1 wrote to the same topic.
 */
record SenderSettings(
    int format,
    int revision,
    String secret,
    SenderGeneration active,
    Map<String, String> topicIds,
    Map<String, Long> starts,
    Map<String, Long> forwarded) {
  /** The name of the header whose value is the version of the log's format. */
  static final String FORMAT_HEADER = "ff-format";

  /** Unlike {@link Generation}, omits the settings that 0.1 does not know. */
  record SenderGeneration(Namespace namespace, String id, Map<Setting, String> settings) {}

  static SenderSettings from(Generation generation) {
    Map<Setting, String> settings = new EnumMap<>(generation.settings().getValues());
    settings.keySet().retainAll(List.of(Setting.SHARDS, Setting.ZONE));
    // Revision 1 never follows another revision, so 0.1's processes do not switch to this record.
    return new SenderSettings(
        1,
        1,
        "",
        new SenderGeneration(generation.namespace(), "senders", settings),
        Map.of(),
        Map.of(),
        Map.of());
  }

  static Header createFormatHeader() {
    return new RecordHeader(
        FORMAT_HEADER, Integer.toString(StoredFormat.KAFKA_LOG.getVersion()).getBytes(US_ASCII));
  }

  int getShardCount() {
    return new Settings(active.settings()).getShardCount();
  }
}
