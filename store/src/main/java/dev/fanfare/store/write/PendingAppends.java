package dev.fanfare.store.write;

import dev.fanfare.events.Settings;
import dev.fanfare.store.ShardKeys;
import dev.fanfare.store.schema.AppendOnlyString;
import dev.fanfare.store.write.CommandBatch.Opcode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Buffers the appends since the last commit, and queues the strings that need trimming. */
final class PendingAppends {
  /** Bounds the bytes read for trimming after one commit. */
  private static final int MAX_TRIM_BYTES_PER_COMMIT = 8 << 20;

  private static final class AppendBuffer {
    final AppendOnlyString family;
    final String entityId;
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    boolean replaces;
    int replacementBytes;
    long storedBytes;

    AppendBuffer(AppendOnlyString family, String entityId) {
      this.family = family;
      this.entityId = entityId;
    }
  }

  private final IdentityHashMap<AppendOnlyString, Map<String, AppendBuffer>> buffersByFamily =
      new IdentityHashMap<>();
  private final List<AppendBuffer> buffers = new ArrayList<>();
  private final Deque<AppendBuffer> trimQueue = new ArrayDeque<>();
  private final Settings settings;
  private long bufferedBytes;

  PendingAppends(Settings settings) {
    this.settings = settings;
  }

  void append(AppendOnlyString family, String entityId, byte[] suffix) {
    getOrCreateBuffer(family, entityId).bytes.writeBytes(suffix);
    bufferedBytes += suffix.length;
  }

  void replace(AppendOnlyString family, String entityId, byte[] content) {
    AppendBuffer buffer = getOrCreateBuffer(family, entityId);
    buffer.replaces = true;
    buffer.replacementBytes = content.length;
    append(family, entityId, content);
  }

  private AppendBuffer getOrCreateBuffer(AppendOnlyString family, String entityId) {
    Map<String, AppendBuffer> buffersByEntity =
        buffersByFamily.computeIfAbsent(family, unused -> new HashMap<>());
    AppendBuffer buffer = buffersByEntity.get(entityId);
    if (buffer == null) {
      buffer = new AppendBuffer(family, entityId);
      buffersByEntity.put(entityId, buffer);
      buffers.add(buffer);
    }
    return buffer;
  }

  int getKeyCount() {
    return buffers.size();
  }

  long getBufferedBytes() {
    return bufferedBytes;
  }

  boolean hasPendingTrims() {
    return !trimQueue.isEmpty();
  }

  /** Trims queued strings, up to the byte limit. Requires that no append is buffered. */
  void trimQueuedKeys(BatchLoader loader) {
    for (long readBytes = 0; readBytes < MAX_TRIM_BYTES_PER_COMMIT && !trimQueue.isEmpty(); ) {
      AppendBuffer candidate = trimQueue.remove();
      readBytes += candidate.storedBytes;
      loader.requestString(
          candidate.family,
          candidate.entityId,
          candidate.storedBytes,
          false,
          content -> trimKey(candidate, content));
    }
    loader.loadRequested();
  }

  private void trimKey(AppendBuffer candidate, byte[] content) {
    Objects.requireNonNull(candidate.family.trimPolicy())
        .trimContent(content, settings)
        .ifPresent(trimmed -> replace(candidate.family, candidate.entityId, trimmed));
  }

  void writeChanges(ShardKeys keys, CommandBatch commands) {
    for (AppendBuffer buffer : buffers) {
      Opcode opcode = buffer.replaces ? Opcode.SET : Opcode.APPEND;
      commands.addStringWrite(
          opcode, keys.getKey(buffer.family, buffer.entityId), buffer.bytes.toByteArray());
    }
  }

  /**
   * Clears the buffers and queues each string that crossed its trim interval. If the reply was lost
   * or the owner stops, the string is trimmed at its next interval instead.
   *
   * @param lengths the reply of commit.lua: the new length after each APPEND
   */
  void completeCommit(List<Object> lengths) {
    int replyIndex = 0;
    for (AppendBuffer buffer : buffers) {
      if (!buffer.replaces && replyIndex == lengths.size()) {
        continue;
      }
      buffer.storedBytes = buffer.replaces ? buffer.bytes.size() : (Long) lengths.get(replyIndex++);
      int appendedBytes = buffer.bytes.size() - buffer.replacementBytes;
      AppendOnlyString.TrimPolicy trimPolicy = buffer.family.trimPolicy();
      if (trimPolicy != null) {
        int intervalBytes = trimPolicy.getIntervalBytes(settings);
        long multipleBefore = (buffer.storedBytes - appendedBytes) / intervalBytes;
        long multipleAfter = buffer.storedBytes / intervalBytes;
        if ((trimPolicy.doublesInterval() ? Long.highestOneBit(multipleAfter) : multipleAfter)
            > multipleBefore) {
          trimQueue.add(buffer);
        }
      }
    }
    buffersByFamily.values().forEach(Map::clear);
    buffers.clear();
    bufferedBytes = 0;
  }
}
