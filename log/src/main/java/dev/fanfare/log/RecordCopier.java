package dev.fanfare.log;

import dev.fanfare.events.Event;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.PostDelete;
import dev.fanfare.events.Settings;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Vote;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Copies records to the input topics of another namespace, each to the shard that its key has
 * there.
 */
final class RecordCopier {
  final Map<Topic, long[]> targetOffsets = new EnumMap<>(Topic.class);

  private final InputScanner scanner;
  private final Manifest manifest;
  private final Namespace target;
  private final Settings settings;
  private final RecordAppender appender;

  /** The new origin of each record that was redriven; its own origin until it is copied. */
  private final Map<RecordOrigin, RecordOrigin> redrivenOrigins = new HashMap<>();

  /** By source and destination partition, the origin of the last forwarded record. */
  private final Map<String, RecordOrigin> lastForwarded = new HashMap<>();

  /** {@code manifest} is that of the source, and {@code settings} are those of {@code target}. */
  RecordCopier(
      InputScanner scanner,
      Manifest manifest,
      Namespace target,
      Settings settings,
      RecordAppender appender) {
    this.scanner = scanner;
    this.manifest = manifest;
    this.target = target;
    this.settings = settings;
    this.appender = appender;
    Topic.INPUTS.forEach(topic -> targetOffsets.put(topic, new long[settings.getShardCount()]));
  }

  /**
   * Returns the shards of the copy that can have a key of {@code sourceShard}. A shard is a hash
   * modulo the shard count, so the two are congruent modulo the counts' greatest common divisor.
   */
  int[] listTargetShards(int sourceShard) {
    int divisor =
        BigInteger.valueOf(manifest.active().settings().getShardCount())
            .gcd(BigInteger.valueOf(settings.getShardCount()))
            .intValue();
    return IntStream.range(0, settings.getShardCount())
        .filter(shard -> shard % divisor == sourceShard % divisor)
        .toArray();
  }

  /** Records that a later record redrives the one at {@code origin}. */
  void addRedrivenOrigin(RecordOrigin origin) {
    redrivenOrigins.put(origin, origin);
  }

  /**
   * Records that a partition has received the forwarded event from {@code origin}. Returns false if
   * it already had.
   */
  boolean markReceived(Topic topic, int partition, RecordOrigin origin) {
    String route = origin.formatSourcePartition() + ">" + topic + "-" + partition;
    RecordOrigin last = lastForwarded.get(route);
    if (last != null
        && origin.offset() <= last.offset()
        && origin.arrivalMillis() <= last.arrivalMillis()) {
      return false;
    }
    lastForwarded.put(
        route,
        new RecordOrigin(
            origin.topic(),
            origin.partition(),
            origin.offset(),
            Math.max(origin.arrivalMillis(), last == null ? 0 : last.arrivalMillis())));
    return true;
  }

  /**
   * Copies {@code stored}, of which {@code record} is the resolved form, unless its forwarded copy
   * stands for it.
   */
  void copyRecord(Topic topic, ConsumerRecord<byte[], byte[]> stored, ScannedRecord record) {
    Header placeholder = scanner.findPlaceholderHeader(topic, stored);
    ConvertedEvent converted = scanner.findConvertedEvent(topic, stored);
    Event event =
        converted != null && converted.rejection() != null
            ? null
            : record.parseEvent(settings.getZone());
    boolean isMispartitioned =
        placeholder == null
            && event != null
            && (event.action().type().getTopic() != topic
                || manifest.active().settings().computeShard(event.action().key())
                    != stored.partition());
    RecordOrigin forwardOrigin = record.forwardOrigin();
    if (isMispartitioned
        || (forwardOrigin != null && !markReceived(topic, stored.partition(), forwardOrigin))) {
      return;
    }
    int shard =
        event == null
            ? stored.partition() % settings.getShardCount()
            : settings.computeShard(event.action().key());
    if (placeholder != null) {
      // Only a placeholder that names a post has kept its key.
      boolean hasKey =
          event != null && (event.action() instanceof Vote || event.action() instanceof PostDelete);
      for (int targetShard : hasKey ? new int[] {shard} : listTargetShards(stored.partition())) {
        appendRecord(
            topic, targetShard, stored.timestamp(), null, record.value(), List.of(placeholder));
      }
      return;
    }
    long timestampMillis =
        converted != null ? stored.timestamp() : resolveArrivalMillis(record, event);
    List<Header> headers = new ArrayList<>();
    if (converted != null) {
      headers.add(converted.toHeader());
    }
    if (record.redriveOrigin() == null) {
      RecordOrigin location =
          new RecordOrigin(
              topic,
              shard,
              Objects.requireNonNull(targetOffsets.get(topic))[shard],
              timestampMillis);
      redrivenOrigins.replace(
          record.getOrigin(), converted == null ? location : converted.resolveOrigin(location));
    } else {
      headers.add(
          Objects.requireNonNull(redrivenOrigins.get(record.getOrigin()))
              .toHeader(RecordOrigin.REDRIVE_HEADER));
    }
    appendRecord(
        topic,
        shard,
        timestampMillis,
        event == null ? null : event.action().key(),
        record.value(),
        headers);
  }

  private long resolveArrivalMillis(ScannedRecord record, @Nullable Event event) {
    long arrivalMillis = record.getDelivery().arrivalMillis();
    for (RetractionFilter filter : manifest.removals().filters()) {
      // In the copy, only its arrival time can distinguish an event that followed the filter.
      if (event != null
          && filter.matchesAtAnyOffset(event, arrivalMillis)
          && !filter.matchesEvent(event, record.getOrigin())) {
        arrivalMillis = filter.maxArrivalMillis() + 1;
      }
    }
    return arrivalMillis;
  }

  private void appendRecord(
      Topic topic,
      int shard,
      long timestampMillis,
      @Nullable String key,
      byte[] value,
      List<Header> headers) {
    Objects.requireNonNull(targetOffsets.get(topic))[shard]++;
    appender.appendRecord(
        new ProducerRecord<>(
            target.topic(topic),
            shard,
            timestampMillis,
            key == null ? null : key.getBytes(StandardCharsets.UTF_8),
            value,
            headers));
  }
}
