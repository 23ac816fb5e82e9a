package dev.fanfare.features.posts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A page of posts in a response: the object {@code {items, next}}. */
public final class RenderedPostList {
  private static final byte[] PREFIX = "{\"items\":[".getBytes(UTF_8);

  private final List<RenderedPost> items;
  private final byte[] suffix;

  /**
   * Creates a list.
   *
   * @param next the cursor of the next page, which needs no JSON escapes; null on the last page
   */
  public RenderedPostList(List<RenderedPost> items, @Nullable String next) {
    this(
        items,
        (next == null ? "],\"next\":null}" : "],\"next\":\"" + next + "\"}").getBytes(UTF_8));
  }

  private RenderedPostList(List<RenderedPost> items, byte[] suffix) {
    this.items = items;
    this.suffix = suffix;
  }

  List<RenderedPost> getItems() {
    return items;
  }

  RenderedPostList mapItems(UnaryOperator<RenderedPost> mapper) {
    return new RenderedPostList(items.stream().map(mapper).toList(), suffix);
  }

  public byte[] toJson(boolean includeData) {
    ByteBuffer out = ByteBuffer.allocate(getJsonSize(includeData));
    writeJson(out, includeData);
    return out.array();
  }

  int getJsonSize(boolean includeData) {
    int size = PREFIX.length + Math.max(0, items.size() - 1) + suffix.length;
    for (RenderedPost post : items) {
      size += post.getJsonSize(includeData);
    }
    return size;
  }

  void writeJson(ByteBuffer out, boolean includeData) {
    out.put(PREFIX);
    for (int i = 0; i < items.size(); i++) {
      if (i > 0) {
        out.put((byte) ',');
      }
      items.get(i).writeJson(out, includeData);
    }
    out.put(suffix);
  }
}
