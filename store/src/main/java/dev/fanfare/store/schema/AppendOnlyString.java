package dev.fanfare.store.schema;

import dev.fanfare.events.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A key family with one Redis string per entity id. Appending requires no read. */
public record AppendOnlyString(String name, @Nullable TrimPolicy trimPolicy) implements KeyFamily {
  /** Bounds the length of a string. */
  public interface TrimPolicy {
    /**
     * Returns the trim interval: {@link #trimContent} is called whenever a string's length crosses
     * a multiple of it.
     */
    int getIntervalBytes(Settings settings);

    /**
     * Returns true if only the multiples 1, 2, 4, 8 and so on count, so that the cost of trimming a
     * string of unbounded length is linear.
     */
    default boolean doublesInterval() {
      return false;
    }

    /**
     * Returns a form of {@code content} that is independent of how it was appended and trimmed.
     * {@code verify} compares this form in a deterministic family.
     */
    default byte[] toCanonicalForm(byte[] content) {
      return content;
    }

    /** Returns the replacement for {@code content}, or empty to leave it unchanged. */
    Optional<byte[]> trimContent(byte[] content, Settings settings);
  }
}
