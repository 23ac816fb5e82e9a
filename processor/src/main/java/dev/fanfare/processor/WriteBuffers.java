package dev.fanfare.processor;

import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.WriteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One shard's {@link WriteBuffer}s since the last commit. */
final class WriteBuffers {
  private final Map<WriteBuffer.BufferKey<?>, WriteBuffer> buffers = new HashMap<>();
  private WriteBuffer.@Nullable BufferKey<?> lastKey;
  private @Nullable WriteBuffer lastBuffer;

  // Each buffer is stored under the key that created it. Identity is only a shortcut.
  @SuppressWarnings({"unchecked", "ReferenceEquality"})
  <B extends WriteBuffer> B getOrCreate(WriteBuffer.BufferKey<B> key) {
    if (key != lastKey || lastBuffer == null) {
      lastBuffer = buffers.computeIfAbsent(key, WriteBuffer.BufferKey::createBuffer);
      lastKey = key;
    }
    return (B) lastBuffer;
  }

  void flushAll(RuleContext context) {
    buffers.values().forEach(buffer -> buffer.prefetch(context));
    buffers.values().forEach(buffer -> buffer.flush(context));
    buffers.clear();
    lastBuffer = null;
  }
}
