package dev.fanfare.features.posts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The JSON field of a post that contains other posts: a repost's {@code original} or a reply's
 * {@code children}. It is added for each response and never cached.
 *
 * @param prefix the field's JSON up to the nested value
 */
@SuppressWarnings("ArrayRecordComponent") // Instances are never compared.
record NestedPosts(
    byte[] prefix, @Nullable RenderedPost original, @Nullable RenderedPostList children) {
  static final NestedPosts NONE = new NestedPosts(new byte[0], null, null);

  private static final byte[] ORIGINAL_PREFIX = ",\"original\":".getBytes(UTF_8);
  private static final byte[] NULL_ORIGINAL = ",\"original\":null".getBytes(UTF_8);
  private static final byte[] CHILDREN_PREFIX = ",\"children\":".getBytes(UTF_8);

  static NestedPosts ofOriginal(@Nullable RenderedPost original) {
    return new NestedPosts(original == null ? NULL_ORIGINAL : ORIGINAL_PREFIX, original, null);
  }

  static NestedPosts ofChildren(RenderedPostList children) {
    return new NestedPosts(CHILDREN_PREFIX, null, children);
  }

  List<RenderedPost> listPosts() {
    return children != null
        ? children.getItems()
        : original != null ? List.of(original) : List.of();
  }

  NestedPosts mapPosts(UnaryOperator<RenderedPost> mapper) {
    return children != null
        ? ofChildren(children.mapItems(mapper))
        : original != null ? ofOriginal(mapper.apply(original)) : this;
  }

  int getJsonSize(boolean includeData) {
    return prefix.length
        + (original == null ? 0 : original.getJsonSize(includeData))
        + (children == null ? 0 : children.getJsonSize(includeData));
  }

  void writeJson(ByteBuffer out, boolean includeData) {
    if (original != null) {
      original.writeJson(out.put(prefix), includeData);
    } else if (children != null) {
      children.writeJson(out.put(prefix), includeData);
    } else if (prefix.length > 0) {
      out.put(prefix);
    }
  }
}
