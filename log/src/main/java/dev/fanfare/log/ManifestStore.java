package dev.fanfare.log;

import dev.fanfare.events.Json;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.StoredFormat;
import dev.fanfare.events.Unusable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The manifests of a namespace. The manifests topic contains those of the current format. The
 * settings topic contains {@link SenderSettings}, after any manifests that 0.1 wrote.
 */
final class ManifestStore {
  /**
   * The ids of the earlier generations, separated by commas. Compactions delete their manifests.
   */
  private static final String EARLIER_IDS_HEADER = "ff-earlier-generations";

  private final Namespace namespace;
  private final MetadataTopic manifestsTopic;
  private final MetadataTopic settingsTopic;
  private final ManifestHistory history = new ManifestHistory();
  private final ManifestHistory formatOneHistory = new ManifestHistory();
  private @Nullable SenderSettings senderSettings;

  ManifestStore(
      KafkaAccess access,
      Namespace namespace,
      Function<TopicPartition, Optional<Long>> endOffsetFinder) {
    this.namespace = namespace;
    manifestsTopic =
        new MetadataTopic(
            access, namespace.manifestsTopic(), endOffsetFinder, this::applyManifestRecord);
    settingsTopic =
        new MetadataTopic(
            access, namespace.settingsTopic(), endOffsetFinder, this::applySettingsRecord);
  }

  private void applyManifestRecord(ConsumerRecord<byte[], byte[]> record) {
    Header earlierIds = record.headers().lastHeader(EARLIER_IDS_HEADER);
    history.applyProposal(
        Json.readVersioned(
            record.value(), Manifest.class, StoredFormat.KAFKA_LOG, "the topic " + record.topic()),
        record.offset(),
        earlierIds == null
            ? List.of()
            : List.of(new String(earlierIds.value(), StandardCharsets.UTF_8).split(",")));
  }

  private void applySettingsRecord(ConsumerRecord<byte[], byte[]> record) {
    if (record.headers().lastHeader(SenderSettings.FORMAT_HEADER) != null) {
      senderSettings = Json.read(record.value(), SenderSettings.class);
    } else {
      formatOneHistory.applyProposal(
          Json.read(record.value(), Manifest.class), record.offset(), List.of());
    }
  }

  /** Returns the active manifest, which is in format 1 until the log is upgraded. */
  synchronized Optional<Manifest> findManifest() {
    return readActiveHistory().findActive();
  }

  /** Returns the ids of the generations that were active in this log, oldest first. */
  synchronized List<String> listGenerationIds() {
    return readActiveHistory().listGenerationIds();
  }

  /** Returns the offset of the active manifest. No reader needs the records below it. */
  synchronized long fetchActiveOffset() {
    manifestsTopic.readNewRecords();
    return history.getActiveOffset();
  }

  private ManifestHistory readActiveHistory() {
    if (history.findActive().isEmpty()) {
      // Read first, because a manifest is appended before the sender settings that imply it.
      settingsTopic.readNewRecords();
    }
    manifestsTopic.readNewRecords();
    return manifestsTopic.wasWritten() || senderSettings != null ? history : formatOneHistory;
  }

  /**
   * Returns true if the last {@link #findManifest} found that either topic has ever had a record.
   */
  synchronized boolean wasWritten() {
    return manifestsTopic.wasWritten() || settingsTopic.wasWritten();
  }

  /**
   * Appends {@code manifest} and returns the active manifest, which differs from it if a concurrent
   * proposal won.
   */
  synchronized Manifest proposeManifest(Manifest manifest) {
    byte[] earlierIds =
        String.join(",", history.listGenerationIds()).getBytes(StandardCharsets.UTF_8);
    manifestsTopic.appendRecord(
        manifest,
        earlierIds.length == 0
            ? List.of()
            : List.of(new RecordHeader(EARLIER_IDS_HEADER, earlierIds)));
    Manifest active = history.findActive().orElseThrow();
    ensureSenderSettings(active);
    return active;
  }

  /** Appends the sender settings if they were never written or have expired. */
  synchronized void ensureSenderSettings(Manifest manifest) {
    settingsTopic.readNewRecords();
    if (senderSettings == null) {
      settingsTopic.appendRecord(
          SenderSettings.from(manifest.active()), List.of(SenderSettings.createFormatHeader()));
    }
  }

  /** Returns the shard count from the settings topic alone, or empty if it has no record. */
  synchronized Optional<Integer> findShardCount() {
    settingsTopic.readNewRecords();
    if (senderSettings == null) {
      formatOneHistory.findActive().ifPresent(this::checkFormat);
    }
    return Optional.ofNullable(senderSettings).map(SenderSettings::getShardCount);
  }

  /** Throws {@link Unusable}, naming {@code fanfare upgrade}, if 0.1 wrote {@code manifest}. */
  void checkFormat(Manifest manifest) {
    StoredFormat.KAFKA_LOG.checkVersion(
        manifest.format(), "the namespace " + namespace + " in Kafka");
  }
}
