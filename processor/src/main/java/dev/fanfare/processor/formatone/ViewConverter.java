package dev.fanfare.processor.formatone;

import dev.fanfare.events.Count;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Topic;
import dev.fanfare.events.Unusable;
import dev.fanfare.log.CompactedLogWriter;
import dev.fanfare.log.DedupLogWriter;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.Manifest;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import dev.fanfare.store.Checkpoint;
import dev.fanfare.store.NamespaceStore;
import dev.fanfare.store.ShardMetadata;
import dev.fanfare.store.schema.Codec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;

/**
 * Converts a view that 0.1 wrote into a compacted log that replaces the records below its
 * checkpoints. It only reads the view.
 */
public final class ViewConverter {
  /** 0.1's processors renew each shard's heartbeat every second. */
  private static final Duration HEARTBEAT_OBSERVATION = Duration.ofMillis(2500);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private final EventLog log;
  private final Manifest current;
  private final FormatOneView view;
  private final List<ShardMetadata> shards;

  private ViewConverter(EventLog log, Manifest current, FormatOneView view) {
    this.log = log;
    this.current = current;
    this.view = view;
    shards = fetchShards();
  }

  /**
   * Returns a converter of the view of {@code current}. Throws {@link Unusable} if 0.1's processors
   * are running, or if the view and the log together lack any event.
   */
  public static ViewConverter open(EventLog log, NamespaceStore store, Manifest current)
      throws InterruptedException {
    FormatOneView view = new FormatOneView(store, current.active());
    checkProcessorsAreStopped(view);
    ViewConverter converter = new ViewConverter(log, current, view);
    converter.checkViewIsComplete();
    return converter;
  }

  /** The heartbeat of a killed processor remains for some seconds, but is not renewed. */
  private static void checkProcessorsAreStopped(FormatOneView view) throws InterruptedException {
    long deadlineNanos = System.nanoTime() + HEARTBEAT_OBSERVATION.toNanos();
    List<Long> ttls = view.fetchHeartbeatTtlMillis();
    while (Collections.max(ttls) > 0 && System.nanoTime() - deadlineNanos < 0) {
      Thread.sleep(POLL_INTERVAL.toMillis());
      List<Long> previousTtls = ttls;
      ttls = view.fetchHeartbeatTtlMillis();
      for (int shard = 0; shard < ttls.size(); shard++) {
        if (ttls.get(shard) > previousTtls.get(shard)) {
          throw createRunningProcessorsError();
        }
      }
    }
  }

  private static Unusable createRunningProcessorsError() {
    return new Unusable(
        "nothing was changed: retention has shortened the log, so the upgrade must convert the Redis view, which 0.1's processors are still writing;"
            + " stop 0.1's `process` and `up`, then run `fanfare upgrade` again. 0.1's `serve` and the senders can keep running");
  }

  private List<ShardMetadata> fetchShards() {
    return ShardMetadata.fetchAll(view.store().getConnection(), current.active()).join();
  }

  private void checkViewIsComplete() {
    Map<Topic, long[]> earliestOffsets =
        log.listOffsets(current.active(), Topic.INPUTS, OffsetSpec.earliest()).join();
    for (int shard = 0; shard < shards.size(); shard++) {
      ShardMetadata metadata = shards.get(shard);
      for (var earliest : earliestOffsets.entrySet()) {
        long endOffset = getEndOffset(earliest.getKey(), shard);
        if (earliest.getValue()[shard] > endOffset) {
          throw new Unusable(
              ("nothing was changed: retention has deleted offsets %d to %d of %s, and the view in Redis does not include them;"
                      + " check --redis, restore Redis, or first run `fanfare rebuild --accept-loss` with Fanfare 0.1")
                  .formatted(
                      endOffset,
                      earliest.getValue()[shard] - 1,
                      current.formatPartitionName(earliest.getKey(), shard)));
        }
      }
      if (metadata.commitToken().equals(ShardMetadata.PARTIAL_COMMIT_TOKEN)) {
        throw new Unusable(
            "nothing was changed: shard %d has a partially applied commit; restore Redis, or first run `fanfare rebuild --accept-loss` with Fanfare 0.1"
                .formatted(shard));
      }
      if (metadata.checkpoint().releasing() != null) {
        throw new Unusable(
            "nothing was changed: shard %d stopped while it applied pending events; run 0.1's processors until they have no lag, stop them, and upgrade"
                .formatted(shard));
      }
    }
  }

  private long getEndOffset(Topic topic, int shard) {
    return Math.max(
        shards.get(shard).checkpoint().getOffset(topic), current.getStartOffset(topic, shard));
  }

  /** Returns 0.1's manifest, changed to require no record that the view includes. */
  public Manifest skipConvertedRecords() {
    Map<String, Long> startOffsets = new TreeMap<>(current.starts());
    for (Topic topic : Topic.INPUTS) {
      for (int shard = 0; shard < shards.size(); shard++) {
        startOffsets.put(current.formatPartitionName(topic, shard), getEndOffset(topic, shard));
      }
    }
    return current.withOffsets(startOffsets, current.forwarded());
  }

  /**
   * Writes the converted view to new topics, and returns {@code next} with them.
   *
   * @param progressListener receives the number of written records
   */
  public Manifest convertView(Manifest next, LongConsumer progressListener) {
    try (CompactedLogWriter compactedWriter = new CompactedLogWriter(log, current);
        DedupLogWriter dedupWriter = new DedupLogWriter(log, next.revision(), shards.size())) {
      ConvertedLogWriter writer =
          new ConvertedLogWriter(
              compactedWriter,
              skipConvertedRecords(),
              shards.stream().map(ShardMetadata::checkpoint).toList(),
              progressListener);
      convertEvents(writer, next.secret());
      forEachShard(
          new DedupConverter(view, dedupWriter, computeMaxForwardedMillis())::convertShard);
      // Each commit and each claim changes a shard's commit token.
      if (!fetchShards().equals(shards)) {
        throw createRunningProcessorsError();
      }
      return next.withCompacted(writer.finishLog())
          .withUpgrade(
              Objects.requireNonNull(next.upgrade()).withDedupLog(dedupWriter.finishLog()));
    }
  }

  /** Board days come first in their partitions, because only they have earlier timestamps. */
  private void convertEvents(ConvertedLogWriter writer, String secret) {
    BoardConverter boards = new BoardConverter(view, writer);
    boards.loadDays();
    forEachShard(new PostConverter(view, writer, boards)::convertShard);
    boards.convertDays();
    forEachShard(
        shard ->
            view.scanIndexedFields(
                new ViewKey(shard, "counter-names", FormatOneView.SHARD),
                new ViewKey(shard, "counters", FormatOneView.SHARD),
                (key, counter, value) ->
                    writer.appendEvent(
                        shard, new Count(counter, Codec.LONG.decode(value)).event())));
    new EntityKeyConverter(view, writer).convertKeys();
    forEachShard(new DrawConverter(view, writer, secret)::convertShard);
    UnappliedEventConverter unapplied = new UnappliedEventConverter(view, writer);
    forEachShard(unapplied::convertPendingEvents);
    unapplied.convertRejections(log);
  }

  private void forEachShard(IntConsumer task) {
    IntStream.range(0, shards.size()).forEach(task);
  }

  /** An event precedes its forwarded copy, apart from the skew between the brokers' clocks. */
  private long computeMaxForwardedMillis() {
    return shards.stream()
            .flatMap(shard -> shard.checkpoint().positions().values().stream())
            .mapToLong(Checkpoint.Position::clockMillis)
            .max()
            .orElse(0)
        + Limits.MAX_FUTURE_SKEW.toMillis();
  }
}
