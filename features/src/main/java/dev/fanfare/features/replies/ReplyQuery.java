package dev.fanfare.features.replies;

import dev.fanfare.features.posts.PostLoader;
import dev.fanfare.features.posts.PostQuery;
import dev.fanfare.features.posts.RenderedPost;
import dev.fanfare.features.posts.ReplySortOrder;
import dev.fanfare.store.read.GenerationReader;
import dev.fanfare.store.read.Page;
import dev.fanfare.store.read.PageRequest;
import dev.fanfare.store.read.RangeBatchReader;
import dev.fanfare.store.read.ScoredMember;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Queries the replies to a post. Each shard ranks the replies that it stores, under their parent.
 */
public final class ReplyQuery {
  public static final int MAX_DEPTH = 10;

  /** Encodes a position among the replies to {@code parent} as a cursor. */
  public interface CursorEncoder {
    String encodeCursor(String parent, ScoredMember position);
  }

  /**
   * Selects the replies to {@code post}.
   *
   * @param depth the number of levels; 1 for direct replies only
   * @param page the page of direct replies. Its limit also applies to each nested list
   */
  public record ThreadRequest(String post, ReplySortOrder sort, int depth, PageRequest page) {}

  private final GenerationReader reader;
  private final Map<ReplySortOrder, RangeBatchReader> indexes = new EnumMap<>(ReplySortOrder.class);

  public ReplyQuery(GenerationReader reader) {
    this.reader = reader;
    for (ReplySortOrder sort : ReplySortOrder.values()) {
      indexes.put(sort, new RangeBatchReader(reader, sort.getTable()));
    }
  }

  /**
   * Lists the replies that are visible to {@code posts}. The parent itself need not be live or
   * visible.
   */
  public CompletableFuture<Page<RenderedPost>> listReplies(
      PostQuery posts, ThreadRequest request, CursorEncoder cursorEncoder) {
    PostLoader loader = posts.createLoader();
    ReplyBatchReader batchReader =
        new ReplyBatchReader(
            Objects.requireNonNull(indexes.get(request.sort())),
            reader.getShardCount(),
            loader,
            request.post());
    ReplyTree tree = new ReplyTree(request, loader, batchReader);
    return request
        .page()
        .fetchPage(
            loader.filterSource(reader.mergeByScore(request.sort().getTable(), request.post())))
        .thenCompose(directReplies -> tree.load(directReplies, cursorEncoder));
  }
}
