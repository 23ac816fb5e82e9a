package dev.fanfare.features.boards;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.fanfare.events.Settings;
import dev.fanfare.store.schema.AppendOnlyString;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The stored form of a board day's users. Topics are hashed into slots, and each slot is a string
 * of blocks: a topic's hash, then a {@link UserSketch}. A commit appends blocks without a read, and
 * a topic's blocks are merged on read and whenever the string has doubled in length.
 */
public final class UserSketchCodec {
  private static final int TOPIC_SLOT_COUNT = 256;

  /** The topic slots, and one for the whole board. */
  public static final int SLOT_COUNT = TOPIC_SLOT_COUNT + 1;

  /** The topic hash of the sketch of the whole board. */
  public static final long BOARD_HASH = 0;

  private static final int MIN_TRIM_BYTES = 2048;
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  static final AppendOnlyString.TrimPolicy TRIM_POLICY =
      new AppendOnlyString.TrimPolicy() {
        @Override
        public int getIntervalBytes(Settings settings) {
          return MIN_TRIM_BYTES;
        }

        @Override
        public boolean doublesInterval() {
          return true;
        }

        /**
         * Requires a saving of a quarter, or a result just below a threshold would soon be trimmed
         * again.
         */
        @Override
        public Optional<byte[]> trimContent(byte[] content, Settings settings) {
          return Optional.of(toCanonicalForm(content))
              .filter(merged -> 4L * merged.length <= 3L * content.length);
        }

        @Override
        public byte[] toCanonicalForm(byte[] content) {
          Map<Long, UserSketch> sketches = new TreeMap<>();
          for (ByteBuffer in = ByteBuffer.wrap(content); in.hasRemaining(); ) {
            sketches.computeIfAbsent(in.getLong(), topicHash -> new UserSketch()).addEncoded(in);
          }
          ByteArrayOutputStream out = new ByteArrayOutputStream(content.length);
          sketches.forEach((topicHash, sketch) -> out.writeBytes(sketch.encode(topicHash)));
          return out.toByteArray();
        }
      };

  private UserSketchCodec() {}

  public static int computeToken(String user) {
    return UltraLogLog.computeToken(HASHER.hashCharsToLong(user));
  }

  /** Returns an odd hash, which therefore differs from {@link #BOARD_HASH}. */
  public static long hashTopic(String topic) {
    return HASHER.hashCharsToLong(topic) | 1;
  }

  public static int computeSlot(long topicHash) {
    return topicHash == BOARD_HASH
        ? TOPIC_SLOT_COUNT
        : (int) ((topicHash >>> 1) % TOPIC_SLOT_COUNT);
  }

  /** Returns the entity id of a slot in {@link BoardSchema#USER_SKETCHES}. */
  public static String buildEntityId(BoardBucket day, int slot) {
    return slot + ":" + day.entityId();
  }

  public static byte[] encodeBlock(long topicHash, IntArrayList tokens) {
    if (tokens.size() <= UserSketch.MAX_TOKEN_COUNT) {
      return UserSketch.encodeTokens(topicHash, tokens.elements(), tokens.size());
    }
    UserSketch sketch = new UserSketch();
    for (int i = 0; i < tokens.size(); i++) {
      sketch.addToken(tokens.getInt(i));
    }
    return sketch.encode(topicHash);
  }

  /** Adds the blocks of {@code topicHash} in the slot {@code content} to {@code sketch}. */
  static void mergeBlocks(byte[] content, long topicHash, UserSketch sketch) {
    for (ByteBuffer in = ByteBuffer.wrap(content); in.hasRemaining(); ) {
      if (in.getLong() == topicHash) {
        sketch.addEncoded(in);
      } else {
        UserSketch.skipEncoded(in);
      }
    }
  }
}
