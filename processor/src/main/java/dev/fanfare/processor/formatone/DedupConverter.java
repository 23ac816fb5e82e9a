package dev.fanfare.processor.formatone;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Json;
import dev.fanfare.events.Topic;
import dev.fanfare.log.DedupLog;
import dev.fanfare.log.DedupLog.DedupEntry;
import dev.fanfare.log.DedupLog.IdBlock;
import dev.fanfare.log.DedupLogWriter;
import dev.fanfare.log.RecordOrigin;
import dev.fanfare.processor.formatone.FormatOneView.ViewKey;
import dev.fanfare.redis.Futures;
import dev.fanfare.store.schema.Codec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies the hashes of event ids, and the offsets of the last forwarded events, to a {@link
 * DedupLog}.
 *
 * @param maxForwardedMillis an upper bound of the log append time of any forwarded event
 */
record DedupConverter(FormatOneView view, DedupLogWriter writer, long maxForwardedMillis) {
  private static final int IDS_PER_CHUNK = 1 << 19;
  private static final int SPILL_BUCKET_COUNT = 1 << 16;

  /** A processor commits once for each block. */
  private static final int IDS_PER_BLOCK = 1 << 13;

  /**
   * An element of an {@code id-days} hash.
   *
   * @param start with {@code end}, the range of the day's ids in the {@code ids} chunks
   * @param spillSerial if positive, tags the day's additional ids in {@code spilled-ids}
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record FormatOneIdDay(
      long start, long end, int spillSerial, long lastAppendMillis, boolean expired) {}

  /** A day, and its spilled hashes that are not written yet. */
  private record BufferedIdDay(
      int shard, Topic topic, long epochDay, FormatOneIdDay state, ByteArrayOutputStream hashes) {}

  void convertShard(int shard) {
    Map<Integer, BufferedIdDay> daysBySerial = new HashMap<>();
    for (Topic topic : Topic.INPUTS) {
      convertWatermarks(shard, topic);
      view.fetchHash(new ViewKey(shard, "id-days", topic.toString()))
          .forEach(
              (epochDay, json) -> {
                BufferedIdDay day =
                    new BufferedIdDay(
                        shard,
                        topic,
                        Long.parseLong(epochDay),
                        Json.read(json, FormatOneIdDay.class),
                        new ByteArrayOutputStream());
                convertChunks(day);
                if (day.state().spillSerial() > 0) {
                  daysBySerial.put(day.state().spillSerial(), day);
                }
              });
    }
    if (!daysBySerial.isEmpty()) {
      convertSpilledIds(shard, daysBySerial);
    }
  }

  private void convertWatermarks(int shard, Topic topic) {
    List<RecordOrigin> lastForwarded = new ArrayList<>();
    view.fetchHash(new ViewKey(shard, "received", topic.toString()))
        .forEach(
            (source, offset) -> {
              String[] parts = source.split("-", 2);
              lastForwarded.add(
                  new RecordOrigin(
                      Topic.fromLabel(parts[0]),
                      Integer.parseInt(parts[1]),
                      Codec.LONG.decode(offset),
                      maxForwardedMillis));
            });
    if (!lastForwarded.isEmpty()) {
      writer.appendEntry(shard, new DedupEntry(topic, null, lastForwarded));
    }
  }

  /** Writes at least one block, since a day without ids may have expired. */
  private void convertChunks(BufferedIdDay day) {
    if (day.state().start() == day.state().end()) {
      appendBlock(day, new byte[0]);
    }
    for (long index = day.state().start(); index < day.state().end(); ) {
      long indexInChunk = index % IDS_PER_CHUNK;
      long count =
          Math.min(
              IDS_PER_BLOCK, Math.min(day.state().end() - index, IDS_PER_CHUNK - indexInChunk));
      ViewKey chunk =
          new ViewKey(
              day.shard(), "ids", day.topic() + ":" + day.epochDay() + ":" + index / IDS_PER_CHUNK);
      byte[] hashes =
          view.fetchBytes(chunk, indexInChunk * Long.BYTES, (indexInChunk + count) * Long.BYTES - 1)
              .join();
      if (hashes.length != count * Long.BYTES) {
        throw view.createIncompleteKeyError(chunk);
      }
      appendBlock(day, hashes);
      index += count;
    }
  }

  private void convertSpilledIds(int shard, Map<Integer, BufferedIdDay> daysBySerial) {
    for (int start = 0; start < SPILL_BUCKET_COUNT; start += FormatOneView.PAGE_SIZE) {
      int firstBucket = start;
      Futures.invokeAll(
              FormatOneView.PAGE_SIZE,
              i ->
                  view.fetchBytes(
                      new ViewKey(shard, "spilled-ids", Integer.toString(firstBucket + i)), 0, -1))
          .join()
          .forEach(bucket -> convertBucket(bucket, daysBySerial));
    }
    daysBySerial.values().forEach(this::flushHashes);
  }

  /** A bucket is a sequence of 8-byte hashes, each followed by the 4-byte serial of its day. */
  private void convertBucket(byte[] bucket, Map<Integer, BufferedIdDay> daysBySerial) {
    ByteBuffer entries = ByteBuffer.wrap(bucket);
    for (int offset = 0; offset < bucket.length; offset += Long.BYTES + Integer.BYTES) {
      BufferedIdDay day = daysBySerial.get(entries.getInt(offset + Long.BYTES));
      if (day != null) {
        day.hashes().write(bucket, offset, Long.BYTES);
        if (day.hashes().size() == IDS_PER_BLOCK * Long.BYTES) {
          flushHashes(day);
        }
      }
    }
  }

  private void flushHashes(BufferedIdDay day) {
    appendBlock(day, day.hashes().toByteArray());
    day.hashes().reset();
  }

  private void appendBlock(BufferedIdDay day, byte[] hashes) {
    writer.appendEntry(
        day.shard(),
        new DedupEntry(
            day.topic(),
            new IdBlock(
                day.epochDay(), day.state().lastAppendMillis(), day.state().expired(), hashes),
            List.of()));
  }
}
